package model

import "strings"

// A Loss says what a model's scores are normalised over.
type Loss string

// The two losses of the lectures.
const (
	WLL Loss = "wll" // local: each decision alone
	SLL Loss = "sll" // global: whole structures
)

// Hinge asks that gold beat each rival by a margin, and normalises nothing. Parsers have it.
const Hinge Loss = "hinge"

// UnmarshalText also takes "local" and "global".
func (l *Loss) UnmarshalText(text []byte) error {
	switch *l = Loss(strings.ToLower(string(text))); *l {
	case "local":
		*l = WLL
	case "global":
		*l = SLL
	}
	return nil
}
