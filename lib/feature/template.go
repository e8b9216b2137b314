// Package feature describes words with symbols: their normal form, shape and affixes, the gazetteers that list them,
// and the templates that combine these into the sparse features of a linear model.
package feature

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A Template gives each word one sparse feature. It is written as attributes at offsets, joined by "|":
// "word[-1]|pos[0]" is the word before together with this word's part of speech.
//
// The attributes are word (as written), lower (see Normal), caps, shape, prefixN and suffixN for N from 1 to 9,
// pos and chunk. Three more relate a word to the sentence's focus, such as a predicate: focus (that word's normal form),
// side (of it: -, 0 or +) and distance (from it, up to 20). A model may add attributes of its own: see Bind.
type Template struct {
	text  string
	terms []term
}

type term struct {
	attribute string
	offset    int
	column    Column // of a model's own attribute
}

// A Column gives each word of a sentence a symbol, from something that a model knows: a gazetteer, say.
type Column func(words []string) []string

// groups are names for the usual sets of templates.
var groups = map[string]string{
	"words":   "word[0] lower[-2] lower[-1] lower[0] lower[1] lower[2] lower[-1]|lower[0] lower[0]|lower[1]",
	"affixes": "prefix2[0] prefix3[0] suffix1[0] suffix2[0] suffix3[0] suffix4[0]",
	"shape":   "shape[-1] shape[0] shape[1] shape[-1]|shape[0] shape[0]|shape[1]",
	"pos": "pos[-2] pos[-1] pos[0] pos[1] pos[2] pos[-2]|pos[-1] pos[-1]|pos[0] pos[0]|pos[1] pos[1]|pos[2] " +
		"pos[-2]|pos[-1]|pos[0] pos[-1]|pos[0]|pos[1] pos[0]|pos[1]|pos[2] lower[0]|pos[0] lower[0]|pos[1] pos[-1]|lower[0]",
	"focus": "distance[0] side[0]|lower[0] side[0]|lower[-1] side[0]|focus[0] distance[0]|focus[0] distance[0]|lower[0] " +
		"distance[0]|pos[0] distance[0]|pos[-1]|pos[0] side[0]|focus[0]|pos[0] side[0]|pos[-1]|pos[0]|pos[1]",
	"gazetteer": "gazetteer[-1] gazetteer[0] gazetteer[1] gazetteer[0]|shape[0]",
	"clusters":  "cluster[-1] cluster[0] cluster[1] cluster[0]|caps[0] cluster[-1]|caps[0] cluster[1]|caps[0] phrase[-1] phrase[0] phrase[1]",
}

var (
	termPattern      = regexp.MustCompile(`^(\w+)\[([-+]?\d{1,2})\]$`)
	attributePattern = regexp.MustCompile(`^(word|lower|caps|shape|(prefix|suffix)[1-9]|pos|chunk|focus|side|distance)$`)
)

// Parse reads templates, each written out or one of the groups "words", "affixes", "shape", "pos" and "focus".
// own names the attributes that the caller will Bind. The group "gazetteer" needs the one of that name,
// and "clusters" needs cluster and phrase.
func Parse(texts []string, own ...string) ([]Template, error) {
	var templates []Template
	for _, text := range texts {
		if group, found := groups[text]; found {
			text = group
		}
		for text := range strings.FieldsSeq(text) {
			t := Template{text: text}
			for part := range strings.SplitSeq(text, "|") {
				match := termPattern.FindStringSubmatch(part)
				if match == nil || !attributePattern.MatchString(match[1]) && !slices.Contains(own, match[1]) {
					return nil, fmt.Errorf("%q is no template: use words, affixes, shape, pos, focus, or terms such as lower[-1]|suffix3[0] "+
						"over word, lower, caps, shape, prefixN, suffixN, pos, chunk, focus, side, %s", text, strings.Join(append([]string{"distance"}, own...), ", "))
				}
				offset, _ := strconv.Atoi(match[2]) // The pattern has checked it.
				t.terms = append(t.terms, term{attribute: match[1], offset: offset})
			}
			if !slices.ContainsFunc(templates, func(u Template) bool { return u.text == text }) {
				templates = append(templates, t)
			}
		}
	}
	return templates, nil
}

// Bind gives a model's own attribute its values. A template that reads it becomes one template for each column,
// such as each class of a gazetteer, and so with no columns it is left out.
func Bind(templates []Template, attribute string, columns []Column) (bound []Template) {
	for _, t := range templates {
		if !t.Uses(attribute) {
			bound = append(bound, t)
			continue
		}
		for number, column := range columns {
			terms := slices.Clone(t.terms)
			for i, u := range terms {
				if u.attribute == attribute {
					terms[i] = term{fmt.Sprint(attribute, " ", number), u.offset, column}
				}
			}
			bound = append(bound, Template{t.text, terms})
		}
	}
	return bound
}

func (t Template) String() string { return t.text }

// Uses reports whether the template reads an attribute.
func (t Template) Uses(attribute string) bool {
	return slices.ContainsFunc(t.terms, func(u term) bool { return u.attribute == attribute })
}

// Apply calls emit with each feature of each word. A feature is the template's index, a tab, and the values of its terms,
// each ended by a tab; beyond the sentence a value is empty. emit must not keep the slice.
// The sentence must have the layers that the templates read.
func Apply(templates []Template, s *corpus.Sentence, focus int, emit func(word int, feature []byte)) {
	columns := map[string][]string{}
	var feature []byte
	var reads [][]string
	for index, t := range templates {
		reads = reads[:0]
		for _, term := range t.terms {
			switch {
			case columns[term.attribute] != nil:
			case term.column != nil:
				columns[term.attribute] = term.column(s.Words)
			default:
				columns[term.attribute] = Attribute(term.attribute, s, focus)
			}
			reads = append(reads, columns[term.attribute])
		}
		for word := range s.Words {
			feature = append(strconv.AppendInt(feature[:0], int64(index), 10), '\t')
			for i, term := range t.terms {
				if at := word + term.offset; at >= 0 && at < len(s.Words) {
					feature = append(feature, reads[i][at]...)
				}
				feature = append(feature, '\t')
			}
			emit(word, feature)
		}
	}
}

// Attribute gives one of the attributes of a Template, for each word. It is nil for any other name.
func Attribute(name string, s *corpus.Sentence, focus int) []string {
	switch kind := strings.TrimRight(name, "123456789"); kind {
	case "word":
		return s.Words
	case "lower":
		return Each(s.Words, Normal)
	case "caps":
		return Each(s.Words, Caps)
	case "shape":
		return Each(s.Words, Shape)
	case "prefix", "suffix":
		cut := Prefix
		if kind == "suffix" {
			cut = Suffix
		}
		n, _ := strconv.Atoi(name[len(kind):]) // With no number, the affix is empty.
		return Each(s.Words, func(word string) string { return cut(word, n) })
	case "pos":
		return s.POS
	case "chunk":
		return corpus.IOBES.Tags(s.Chunks, len(s.Words))
	case "focus":
		return slices.Repeat([]string{Normal(s.Words[focus])}, len(s.Words))
	case "side", "distance":
		symbols := make([]string, len(s.Words))
		for i := range symbols {
			symbols[i] = fmt.Sprintf("%+d", min(max(i-focus, -20), 20))
			if i == focus {
				symbols[i] = "0"
			} else if kind == "side" {
				symbols[i] = symbols[i][:1]
			}
		}
		return symbols
	}
	return nil
}
