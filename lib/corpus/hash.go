package corpus

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// Hash is the SHA-256, in hexadecimal, of the task, the punctuation tags and every layer of all three splits.
// The name, the notes and where the sentences came from do not count.
func (c *Corpus) Hash() string {
	hash := sha256.New()
	e := make(hashBuffer, 0, 1<<16)
	e.text(string(c.Task))
	for _, split := range [][]Sentence{c.Train, c.Dev, c.Test} {
		e.number(len(split))
		for i := range split {
			if e.sentence(&split[i]); len(e) > 1<<15 {
				hash.Write(e)
				e = e[:0]
			}
		}
	}
	for _, tag := range c.Punctuation {
		e.text(tag)
	}
	hash.Write(e)
	return hex.EncodeToString(hash.Sum(nil))
}

// A hashBuffer puts a length before every string and list, so that different content gives different bytes.
type hashBuffer []byte

func (e *hashBuffer) number(n int) { *e = binary.AppendUvarint(*e, uint64(n)) }

func (e *hashBuffer) text(s string) { *e = append(binary.AppendUvarint(*e, uint64(len(s))), s...) }

// length tells a missing layer from an empty one.
func (e *hashBuffer) length(n int, missing bool) {
	if missing {
		e.number(0)
	} else {
		e.number(n + 1)
	}
}

func (e *hashBuffer) sentence(s *Sentence) {
	for _, layer := range [...][]string{s.Words, s.POS, s.XPOS, s.Relations} {
		e.length(len(layer), layer == nil)
		for _, text := range layer {
			e.text(text)
		}
	}
	e.spans(s.Chunks)
	e.spans(s.Entities)
	e.length(len(s.Frames), s.Frames == nil)
	for _, frame := range s.Frames {
		e.number(frame.Predicate)
		e.text(frame.Roleset)
		e.spans(frame.Arguments)
	}
	e.length(len(s.Heads), s.Heads == nil)
	for _, head := range s.Heads {
		e.number(head)
	}
	e.tree(s.Tree)
	if len(s.UnannotatedChunks)+len(s.UnannotatedEntities) > 0 {
		e.length(0, true) // No sentence starts so, for each has words.
		e.numbers(s.UnannotatedChunks)
		e.numbers(s.UnannotatedEntities)
	}
	for _, choice := range s.Choices {
		e.length(0, true)
		e.text(fmt.Sprint(choice))
	}
}

func (e *hashBuffer) numbers(list []int) {
	e.number(len(list))
	for _, n := range list {
		e.number(n)
	}
}

func (e *hashBuffer) spans(spans []Span) {
	e.length(len(spans), spans == nil)
	for _, span := range spans {
		e.number(span.Start)
		e.number(span.End)
		e.text(span.Label)
	}
}

func (e *hashBuffer) tree(t *Tree) {
	if t == nil {
		e.length(0, true)
		return
	}
	e.length(len(t.Children), false)
	e.text(t.Label)
	e.text(t.Word)
	for _, child := range t.Children {
		e.tree(child)
	}
}
