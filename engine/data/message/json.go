package message

import "encoding/json"

// wire is a message in JSON. web/messages/reply.ts finds it by its first key.
type wire struct {
	ID   string         `json:"$message"`
	Args map[string]any `json:"args"`
}

// MarshalJSON writes verbatim text as a plain string, and the zero Message as an empty one.
func (m Message) MarshalJSON() ([]byte, error) {
	if m.IsZero() || m.ID == verbatimID {
		return json.Marshal(m.String())
	}
	return json.Marshal(wire(m))
}

// UnmarshalJSON takes a plain string as verbatim text.
func (m *Message) UnmarshalJSON(text []byte) error {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return err
	}
	if text, _ := value.(string); text != "" {
		*m = Verbatim(text)
	} else {
		*m, _ = restore(value).(Message)
	}
	return nil
}

// restore turns the objects in decoded JSON back into messages.
func restore(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = restore(item)
		}
	case map[string]any:
		id, _ := value["$message"].(string)
		args, _ := value["args"].(map[string]any)
		for name, arg := range args {
			args[name] = restore(arg)
		}
		return Message{ID: id, Args: args}
	}
	return value
}
