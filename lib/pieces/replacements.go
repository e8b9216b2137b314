package pieces

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// replacements are SentencePiece's table for normalising: a double-array trie of bytes (Aoe 1989), whose leaves point
// into a list of texts that each end in a zero.
type replacements struct {
	trie  []uint32
	texts string
}

func parseReplacements(table []byte) (r replacements, err error) {
	if len(table) < 4 || int(binary.LittleEndian.Uint32(table)) > len(table)-4 {
		return r, errors.New("the normaliser's table is cut short")
	}
	r.trie = make([]uint32, binary.LittleEndian.Uint32(table)/4)
	read, err := binary.Decode(table[4:], binary.LittleEndian, r.trie)
	r.texts = string(table[4+read:])
	return r, err
}

// apply replaces each short grapheme as a whole if it can, and otherwise character by character.
func (r replacements) apply(text string) string {
	var out strings.Builder
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		grapheme := graphemes.Str()
		if whole, found := r.find(grapheme); found && len(grapheme) < 6 {
			out.WriteString(whole)
			continue
		}
		for _, character := range grapheme {
			replacement, _ := r.find(string(character))
			out.WriteString(replacement)
		}
	}
	return out.String()
}

// find gives the replacement of the shortest prefix of key that has one, or else key.
func (r replacements) find(key string) (replacement string, found bool) {
	const isValue = 1 << 31
	const hasLeaf = 1 << 8
	unit := func(at uint32) uint32 {
		if int(at) >= len(r.trie) {
			return isValue
		}
		return r.trie[at]
	}
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := offset(unit(0))
	for _, b := range []byte(key) {
		at ^= uint32(b)
		node := unit(at)
		if b == 0 || node&(isValue|0xFF) != uint32(b) {
			break
		}
		at ^= offset(node)
		if node&hasLeaf != 0 {
			replacement, _, _ = strings.Cut(r.texts[min(int(unit(at)&^isValue), len(r.texts)):], "\x00")
			return replacement, true
		}
	}
	return key, false
}
