// Package wire speaks Jupyter's messaging protocol: signed messages of JSON, over ZeroMQ sockets.
// The protocol is described in jupyter_client's documentation, under "Messaging in Jupyter".
package wire

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"
)

// A Message is a request, a reply, or something that a kernel publishes.
type Message struct {
	Type     string
	ID       string
	ParentID string // of the request that caused it
	Metadata json.RawMessage
	Content  json.RawMessage

	route   [][]byte // tells a socket which of its clients a reply is for
	session string
	header  []byte
	parent  []byte
	buffers [][]byte
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

const delimiter = "<IDS|MSG>"

// New makes a message that nothing caused, such as a request. Its content is a struct that JSON can hold.
func New[Content any](kind string, content Content) Message {
	return Answer(Message{session: "trellis", header: []byte("{}")}, kind, content)
}

// Answer makes a message that a request caused.
func Answer[Content any](request Message, kind string, content Content) Message {
	id := rand.Text()
	date := time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")
	return Message{
		Type:     kind,
		ID:       id,
		ParentID: request.ID,
		Metadata: []byte("{}"),
		Content:  encode(content),
		route:    request.route,
		session:  request.session,
		header:   encode(header{ID: id, Type: kind, Session: request.session, Date: date, Version: "5.4"}),
		parent:   request.header,
	}
}

// With is the message with another content.
func With[Content any](m Message, content Content) Message {
	m.Content = encode(content)
	return m
}

// Read gives the fields of a message's content or metadata that the struct T has. Those that are missing or
// of another type stay zero, as the protocol asks of a reader.
func Read[T any](raw json.RawMessage) (fields T) {
	_ = json.Unmarshal(raw, &fields)
	return fields
}

func encode[T any](value T) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a type that JSON cannot hold gets here.
	}
	return encoded
}

func sign(key string, parts [][]byte) []byte {
	if key == "" {
		return nil
	}
	mac := hmac.New(sha256.New, []byte(key))
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (m Message) frames(key string) [][]byte {
	signed := [][]byte{m.header, m.parent, m.Metadata, m.Content}
	return slices.Concat(m.route, [][]byte{[]byte(delimiter), sign(key, signed)}, signed, m.buffers)
}

func parse(frames [][]byte, key string) (Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return Message{}, errors.New("a message lacks some of its parts")
	}
	signed := frames[at+2 : at+6]
	if key != "" && !hmac.Equal(frames[at+1], sign(key, signed)) {
		return Message{}, errors.New("a message has a wrong signature")
	}
	own := Read[header](signed[0])
	return Message{
		Type:     own.Type,
		ID:       own.ID,
		ParentID: Read[header](signed[1]).ID,
		Metadata: signed[2],
		Content:  signed[3],
		route:    frames[:at],
		session:  own.Session,
		header:   signed[0],
		parent:   signed[1],
		buffers:  frames[at+6:],
	}, nil
}
