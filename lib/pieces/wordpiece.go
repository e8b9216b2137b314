package pieces

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// newWordPiece cuts as BERT does (Wu et al. 2016): it takes the longest piece that fits, again and again.
// Pieces after the first have a prefix, ##. If at some point none fits, the whole chunk is unknown.
func newWordPiece(d modelDefinition) (ids map[string]int32, cut func(string) []int32, err error) {
	err = json.Unmarshal(d.Vocab, &ids)
	longest := func(prefix, text string) (id int32, length int) {
		for length = len(text); length > 0; length-- {
			if id, found := ids[prefix+text[:length]]; found {
				return id, length
			}
		}
		return 0, 0
	}
	return ids, func(chunk string) (pieces []int32) {
		if utf8.RuneCountInString(chunk) > d.Longest {
			return []int32{ids["[UNK]"]}
		}
		for prefix := ""; chunk != ""; prefix = d.Prefix {
			id, length := longest(prefix, chunk)
			if length == 0 {
				return []int32{ids["[UNK]"]}
			}
			pieces = append(pieces, id)
			chunk = chunk[length:]
		}
		return pieces
	}, err
}

// FromVocabulary writes the tokenizer.json of a BERT that has only a vocab.txt and a tokenizer_config.json.
// The latter may be nil.
func FromVocabulary(vocabulary, config []byte) ([]byte, error) {
	options := struct {
		Lower        bool  `json:"do_lower_case"`
		Chinese      bool  `json:"tokenize_chinese_chars"`
		StripAccents *bool `json:"strip_accents"`
	}{Lower: true, Chinese: true}
	if config != nil {
		if err := json.Unmarshal(config, &options); err != nil {
			return nil, err
		}
	}
	d := definition{
		Normaliser: normaliser{Type: "BertNormalizer", Clean: true, Chinese: options.Chinese, Lower: options.Lower, StripAccents: options.StripAccents},
		Splitter:   splitter{Type: "BertPreTokenizer"},
		Model:      modelDefinition{Type: "WordPiece", Prefix: "##", Longest: 100},
	}
	ids := map[string]int32{}
	for id, line := range strings.Split(strings.TrimSuffix(string(vocabulary), "\n"), "\n") {
		ids[strings.TrimSuffix(line, "\r")] = int32(id)
	}
	for _, special := range []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"} {
		if id, found := ids[special]; found {
			d.Added = append(d.Added, addedToken{ID: id, Content: special})
		}
	}
	var err error
	if d.Model.Vocab, err = json.Marshal(ids); err != nil {
		return nil, err
	}
	return json.Marshal(d)
}
