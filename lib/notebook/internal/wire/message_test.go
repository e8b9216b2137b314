package wire

import (
	"bytes"
	"testing"
)

func TestOnlyAMessageSignedWithTheKeyIsRead(t *testing.T) {
	request := New("execute_request", Execute{Code: "1"})
	request.route = [][]byte{[]byte("client")}
	frames := Answer(request, "execute_input", Input{Code: "2"}).frames("key")
	got, err := parse(frames, "key")
	if err != nil || got.Type != "execute_input" || got.ParentID != request.ID || string(got.route[0]) != "client" || Read[Input](got.Content).Code != "2" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parse(frames, "other"); err == nil {
		t.Error("another key was accepted")
	}
	if _, err := parse(frames[:4], "key"); err == nil {
		t.Error("half a message was accepted")
	}
	last := len(frames) - 1
	frames[last] = bytes.Replace(frames[last], []byte("2"), []byte("3"), 1)
	if _, err := parse(frames, "key"); err == nil {
		t.Error("an altered message was accepted")
	}
}
