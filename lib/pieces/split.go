package pieces

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A splitter divides text into chunks, which no piece crosses.
type splitter struct {
	Type        string     `json:"type"`
	Steps       []splitter `json:"pretokenizers,omitzero"`
	Replacement string     `json:"replacement,omitzero"`
}

func (s splitter) build() (func(string) []string, error) {
	switch s.Type {
	case "BertPreTokenizer":
		return bertChunks.findAll, nil
	case "WhitespaceSplit":
		return strings.Fields, nil
	case "ByteLevel":
		return splitBytes, nil
	case "Metaspace":
		return s.metaspace, nil
	case "Sequence":
		return s.sequence()
	}
	return nil, fmt.Errorf("the pre-tokeniser %q is not supported", s.Type)
}

func (s splitter) sequence() (func(string) []string, error) {
	if len(s.Steps) == 0 {
		return func(text string) []string { return []string{text} }, nil
	}
	first, err := s.Steps[0].build()
	if err != nil {
		return nil, err
	}
	rest, err := splitter{Steps: s.Steps[1:]}.sequence()
	return func(text string) (chunks []string) {
		for _, chunk := range first(text) {
			chunks = append(chunks, rest(chunk)...)
		}
		return chunks
	}, err
}

// metaspace starts a chunk at each space, and at the word's start, with SentencePiece's mark ▁.
func (s splitter) metaspace(text string) []string {
	text = strings.TrimPrefix(strings.ReplaceAll(text, " ", s.Replacement), s.Replacement)
	chunks := strings.Split(text, s.Replacement)
	for i := range chunks {
		chunks[i] = s.Replacement + chunks[i]
	}
	return chunks
}

type pattern struct{ *regexp.Regexp }

func (p pattern) findAll(text string) []string { return p.FindAllString(text, -1) }

// These go inside brackets. Go's own \s is only ASCII.
const (
	space       = `\t-\r\x{85}\pZ`
	punctuation = `[:punct:]\pP`
)

var (
	bertChunks = pattern{regexp.MustCompile(`[` + punctuation + `]|[^` + punctuation + space + `]+`)}
	gpt2Chunk  = regexp.MustCompile(`^(?:'s|'t|'re|'ve|'m|'ll|'d| ?\pL+| ?\pN+| ?[^` + space + `\pL\pN]+|[` + space + `]+)`)
)

// splitBytes splits as GPT-2 does, and spells each byte with a visible character. Every word follows a space.
func splitBytes(text string) (chunks []string) {
	text = " " + strings.TrimPrefix(text, " ")
	for text != "" {
		chunk := gpt2Chunk.FindString(text)
		// A run of spaces leaves its last to what follows.
		if last, width := utf8.DecodeLastRuneInString(chunk); unicode.IsSpace(last) && width < len(chunk) && len(chunk) < len(text) {
			chunk = chunk[:len(chunk)-width]
		}
		text = text[len(chunk):]
		spelt := make([]rune, len(chunk))
		for i := range spelt {
			spelt[i] = visible[chunk[i]]
		}
		chunks = append(chunks, string(spelt))
	}
	return chunks
}

// visible keeps the bytes that Latin-1 prints, and numbers the others from 256.
var visible = func() (characters [256]rune) {
	next := rune(256)
	for b := range rune(256) {
		characters[b] = b
		if b == ' ' || !unicode.IsPrint(b) {
			characters[b] = next
			next++
		}
	}
	return characters
}()
