package message

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"testing"
	"time"
)

func TestMessagesSurviveJSON(t *testing.T) {
	simple, other := New("test.simple"), New("test.other")
	for _, c := range []struct {
		m    Message
		want string
	}{
		{Message{}, ""},
		{Verbatim("as it is"), "as it is"},
		{New("test.kinds", "rows", int64(20_000_000), "share", 0.5, "isLeft", true),
			"test.kinds(isLeft=true, rows=20000000, share=0.5)"},
		{New("test.texts", "cause", errors.New("EOF"), "ratio", math.NaN(), "wait", time.Second),
			"test.texts(cause=EOF, ratio=NaN, wait=1s)"},
		{Or([]Message{simple, other}), "or(items=[test.simple test.other])"},
		{Few([]string{"a", "b", "c"}, 2), "commas(items=[a b c])"},
		{Few([]string{"a", "b", "c", "d"}, 2), "list.andMore(items=[a b], more=2)"},
		{Sentences(Message{}, simple, Message{}, other), "list.sentences(first=test.simple, next=test.other)"},
	} {
		m, want := c.m, c.want
		text, err := json.Marshal(m)
		var back Message
		if err = errors.Join(err, json.Unmarshal(text, &back)); err != nil || !reflect.DeepEqual(back, m) {
			t.Errorf("%v came back from %s as %v, %v", m, text, back, err)
		}
		if m.String() != want {
			t.Errorf("got %v, want %s", m, want)
		}
	}
}
