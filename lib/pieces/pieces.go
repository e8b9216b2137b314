// Package pieces cuts words into the pieces that a pretrained transformer reads, by WordPiece, byte-level BPE or Unigram.
//
// It reads the tokenizer.json of Hugging Face's library tokenizers, and gives the ids that this library gives to text
// which is already split into words. A word is normalised, then split into chunks, and then each chunk is cut.
package pieces

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// A Tokeniser is safe for concurrent use.
type Tokeniser struct {
	Start, End int32 // the pieces around a sentence, such as [CLS] and [SEP]
	Unknown    int32
	Size       int // one more than the largest id

	raw, normalised []addedToken // what is looked for before normalising, and after
	normalise       func(string) string
	split           func(string) []string
	cut             func(chunk string) []int32
}

// An addedToken, such as [MASK], is one piece wherever it stands.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	Normalised bool   `json:"normalized"`
	StripLeft  bool   `json:"lstrip"`
	StripRight bool   `json:"rstrip"`
}

// A definition is a tokenizer.json.
type definition struct {
	Added      []addedToken    `json:"added_tokens"`
	Normaliser normaliser      `json:"normalizer"`
	Splitter   splitter        `json:"pre_tokenizer"`
	Model      modelDefinition `json:"model"`
}

type modelDefinition struct {
	Type      string            `json:"type"`
	Vocab     json.RawMessage   `json:"vocab"`
	Merges    []json.RawMessage `json:"merges"`
	Prefix    string            `json:"continuing_subword_prefix"`
	Longest   int               `json:"max_input_chars_per_word"`
	UnknownID *int32            `json:"unk_id"`
	Bytes     bool              `json:"byte_fallback"`
}

// kind is the model's type, which older files leave out.
func (d modelDefinition) kind() string {
	switch {
	case d.Type != "":
		return d.Type
	case d.Merges != nil:
		return "BPE"
	case d.UnknownID != nil:
		return "Unigram"
	}
	return "WordPiece"
}

// Parse reads a tokenizer.json.
func Parse(content []byte) (t *Tokeniser, err error) {
	var d definition
	if err := json.Unmarshal(content, &d); err != nil {
		return nil, err
	}
	t = &Tokeniser{}
	if t.normalise, err = d.Normaliser.build(); err != nil {
		return nil, err
	}
	if t.split, err = d.Splitter.build(); err != nil {
		return nil, err
	}
	var ids map[string]int32
	switch kind := d.Model.kind(); {
	case d.Model.Bytes:
		err = errors.New("a tokeniser with byte_fallback is not supported")
	case kind == "WordPiece":
		ids, t.cut, err = newWordPiece(d.Model)
	case kind == "BPE" && d.Splitter.Type == "ByteLevel":
		ids, t.cut, err = newBPE(d.Model)
	case kind == "Unigram":
		ids, t.cut, err = newUnigram(d.Model)
	default:
		err = fmt.Errorf("the tokeniser %s is not supported: only WordPiece, byte-level BPE and Unigram are", kind)
	}
	if err != nil {
		return nil, err
	}
	return t, t.add(d.Added, ids)
}

// add takes the added tokens, and finds the special ones.
func (t *Tokeniser) add(added []addedToken, ids map[string]int32) error {
	all := map[string]int32{}
	for _, token := range added {
		all[token.Content] = token.ID
		if token.Normalised {
			token.Content = t.normalise(token.Content)
			t.normalised = append(t.normalised, token)
		} else {
			t.raw = append(t.raw, token)
		}
	}
	for _, vocabulary := range []map[string]int32{ids, all} {
		for piece, id := range vocabulary {
			if id < 0 {
				return fmt.Errorf("the piece %q has the id %d", piece, id)
			}
			t.Size = max(t.Size, int(id)+1)
		}
	}
	var missing error
	special := func(ofBERT, ofRoBERTa string) int32 {
		for _, vocabulary := range []map[string]int32{all, ids} {
			for _, name := range []string{ofBERT, ofRoBERTa} {
				if id, found := vocabulary[name]; found {
					return id
				}
			}
		}
		missing = cmp.Or(missing, fmt.Errorf("the tokeniser has neither %s nor %s", ofBERT, ofRoBERTa))
		return 0
	}
	t.Start = special("[CLS]", "<s>")
	t.End = special("[SEP]", "</s>")
	t.Unknown = special("[UNK]", "<unk>")
	return missing
}

// Word gives the ids of a word's pieces. A word of only spaces or control characters may have none.
func (t *Tokeniser) Word(word string) []int32 {
	return around(t.raw, word, func(text string) []int32 {
		return around(t.normalised, t.normalise(text), func(text string) (ids []int32) {
			for _, chunk := range t.split(text) {
				ids = append(ids, t.cut(chunk)...)
			}
			return ids
		})
	})
}

// around finds the tokens in a text, leftmost and longest first, and gives what lies between them to rest.
func around(tokens []addedToken, text string, rest func(string) []int32) (ids []int32) {
	for text != "" {
		var first addedToken
		start := len(text)
		for _, token := range tokens {
			at := strings.Index(text, token.Content)
			if token.Content != "" && at >= 0 && (at < start || at == start && len(token.Content) > len(first.Content)) {
				first = token
				start = at
			}
		}
		before := text[:start]
		text = text[start+len(first.Content):]
		if first.StripLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		if first.StripRight {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if before != "" {
			ids = append(ids, rest(before)...)
		}
		if first.Content != "" {
			ids = append(ids, first.ID)
		}
	}
	return ids
}
