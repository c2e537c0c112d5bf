// Command answer serves the API's requests without a browser: one line of JSON in, one line out.
// A request's "payload" is text that stands for its file.
package main

import (
	"encoding/json"
	"log"
	"os"

	"joinlab/engine/api"
	"joinlab/engine/data/fault"
)

func main() {
	pool, in, out := api.NewLocal(2), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var request, answer json.RawMessage
		if err := in.Decode(&request); err != nil {
			log.Fatal(err)
		}
		var with struct{ Payload string }
		if err := json.Unmarshal(request, &with); err != nil {
			log.Fatal(err)
		}
		var reply any = &answer
		if _, err := pool.Call(request, []byte(with.Payload), &answer); err != nil {
			reply = map[string]string{
				"error": fault.From(err).Condition, "message": err.Error(), "pyspark": fault.From(err).PySpark,
			}
		}
		if err := out.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
