package corpus

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// The well-known tags, by which columns are recognised.
var (
	universalTags = setOf("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	pennTags      = setOf(`CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP TO UH
		VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB HYPH NFP ADD AFX GW XX -LRB- -RRB-`)
	universalRelations = setOf(`acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated
		expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp`)
	chunkLabels  = setOf("NP VP PP ADJP ADVP SBAR PRT CONJP INTJ LST UCP")
	entityLabels = setOf("PER LOC ORG MISC PERSON LOCATION ORGANIZATION GPE")
)

func isPOSInAnyCase(tag string) bool {
	tag = strings.ToUpper(tag)
	return universalTags[tag] || pennTags[tag]
}

func allUniversal(tags []string) bool {
	return !slices.ContainsFunc(tags, func(tag string) bool { return !universalTags[tag] })
}

// isKnownPOS is isPOSInAnyCase without the tags that are common English words.
func isKnownPOS(tag string) bool {
	return isPOSInAnyCase(tag) && tag != "in" && tag != "to" && tag != "part" && tag != "add"
}

func isOutside(tag string) bool { return tag == "O" || tag == "o" }

func isSpanTag(tag string) bool { return isOutside(tag) || hasLetter(tag) }

// hasLetter reports whether a tag starts with one of the schemes' letters, with or without a label.
func hasLetter(tag string) bool { return tagLetter(tag) != 0 }

func hasChunkLabel(tag string) bool {
	_, label := splitTag(tag)
	return chunkLabels[strings.ToUpper(label)]
}

func isLetterTag(tag string) bool { return len(tag) == 1 && tagLetter(tag) != 0 }

func isLabelledTag(tag string) bool { return len(tag) > 1 && tagLetter(tag) != 0 }

func isFiller(field string) bool {
	return field == "-" || field == "_" || field == unsure || field == "-X-" || trim(field) == ""
}

// A labelBook gives each span tag one spelling across the files of a job.
type labelBook struct {
	tags   map[string]string // as written, to standard
	labels map[string]string // in capitals, to the spelling chosen
	merged map[string]string // labels that differ from that spelling
}

func newLabelBook() *labelBook {
	return &labelBook{tags: map[string]string{}, labels: map[string]string{}, merged: map[string]string{}}
}

// prefer lets the commonest spelling among tags win.
func (b *labelBook) prefer(tags []string) {
	counts := map[string]int{}
	for _, tag := range tags {
		counts[tag]++
	}
	byCount := func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) }
	for _, tag := range slices.SortedFunc(maps.Keys(counts), byCount) {
		b.standard(tag)
	}
}

// standard returns the tag with one of the letters BIESO and its label's chosen spelling, or false if it is no span tag.
func (b *labelBook) standard(tag string) (string, bool) {
	if known, ok := b.tags[tag]; ok {
		return known, true
	}
	if tag == Unannotated {
		return tag, true
	}
	if !isSpanTag(tag) {
		return "", false
	}
	letter, label := splitTag(tag)
	capitals := strings.ToUpper(label)
	chosen, ok := b.labels[capitals]
	if !ok {
		if chosen = label; tag[0] >= 'a' && (chunkLabels[capitals] || entityLabels[capitals]) {
			chosen = capitals
		}
		b.labels[capitals] = chosen
	}
	if chosen != label {
		b.merged[label] = chosen
	}
	b.tags[tag] = joinTag(letter, chosen)
	return b.tags[tag], true
}

// note says which labels were respelt, or is empty.
func (b *labelBook) note() string {
	var pairs []string
	for _, label := range slices.Sorted(maps.Keys(b.merged)) {
		pairs = append(pairs, label+" as "+b.merged[label])
	}
	if pairs == nil {
		return ""
	}
	return "letter case does not tell labels apart: read " + strings.Join(pairs, ", ")
}
