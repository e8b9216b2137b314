package pieces

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A normaliser rewrites text before it is split. Its type says which other fields it has.
type normaliser struct {
	Type  string       `json:"type"`
	Steps []normaliser `json:"normalizers,omitzero"`

	Clean        bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	Lower        bool  `json:"lowercase"`
	StripAccents *bool `json:"strip_accents"` // nil follows Lower

	Table []byte `json:"precompiled_charsmap,omitzero"`

	Pattern struct{ String, Regex string } `json:"pattern,omitzero"`
	Content string                         `json:"content,omitzero"`
}

func (n normaliser) build() (func(string) string, error) {
	switch n.Type {
	case "", "Sequence":
		return n.sequence()
	case "BertNormalizer":
		return n.bert, nil
	case "Precompiled":
		table, err := parseReplacements(n.Table)
		return table.apply, err
	case "Replace":
		old, err := regexp.Compile(cmp.Or(n.Pattern.Regex, regexp.QuoteMeta(n.Pattern.String)))
		return func(text string) string { return old.ReplaceAllLiteralString(text, n.Content) }, err
	}
	return nil, fmt.Errorf("the normaliser %q is not supported", n.Type)
}

func (n normaliser) sequence() (func(string) string, error) {
	var steps []func(string) string
	for _, step := range n.Steps {
		built, err := step.build()
		if err != nil {
			return nil, err
		}
		steps = append(steps, built)
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}

// bert drops control characters and puts spaces around Chinese ones. An uncased model loses accents and capitals too.
func (n normaliser) bert(text string) string {
	var clean strings.Builder
	for _, r := range text {
		switch {
		case n.Clean && isControl(r):
		case n.Chinese && unicode.Is(chinese, r):
			clean.WriteString(" " + string(r) + " ")
		default:
			clean.WriteRune(r)
		}
	}
	text = clean.String()
	if n.StripAccents == nil && n.Lower || n.StripAccents != nil && *n.StripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.Lower {
		text = strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
	}
	return text
}

func isControl(r rune) bool {
	return r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && !strings.ContainsRune("\t\n\r", r)
}

func dropAccent(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

// chinese is the blocks of ideographs, as the library tokenizers lists them.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
