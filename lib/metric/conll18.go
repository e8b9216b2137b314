package metric

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// The lists of the CoNLL 2018 shared task.
var (
	contentRelations = strings.Fields(`nsubj obj iobj csubj ccomp xcomp obl vocative expl dislocated advcl advmod discourse nmod
		appos nummod acl amod conj fixed flat compound list parataxis orphan goeswith reparandum root dep`)
	functionRelations = strings.Fields("aux cop mark det clf case cc")
	universalFeatures = strings.Fields(`PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree
		VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite`)
)

// A udRow is one line of the report of conll18_ud_eval.py.
type udRow struct {
	name string
	Counts
	aligned int // the words that could be right; -1 where the measure is of the alignment itself
}

// conll18 scores two annotations of the same characters. A word can be right only if it is aligned with a gold word,
// and its head only if that is aligned with the gold head. Unlike the script, it leaves out of the scores of arcs
// a word whose gold relation is unannotated, unless all are.
func conll18(gold, predicted *treebank) []udRow {
	partner := align(gold.words, predicted.words)
	every := func(*word) bool { return true }
	labelled := slices.ContainsFunc(gold.words, func(g *word) bool { return g.relation != corpus.Unannotated })
	annotated := func(w *word) bool { // of a gold word, or of the predicted one that is aligned with it
		return !labelled || cmp.Or(partner[w], w).relation != corpus.Unannotated
	}
	content := func(w *word) bool { return annotated(w) && slices.Contains(contentRelations, w.relation) }
	row := func(name string, counted func(*word) bool, tests ...func(g, p *word) bool) udRow {
		r := udRow{name: name}
		for _, g := range gold.words {
			if counted(g) {
				r.Gold++
			}
		}
		for _, p := range predicted.words {
			if counted(p) {
				r.Predicted++
			}
			if g := partner[p]; g != nil && counted(g) {
				r.aligned++
				if !slices.ContainsFunc(tests, func(same func(g, p *word) bool) bool { return !same(g, p) }) {
					r.Correct++
				}
			}
		}
		return r
	}
	upos := func(g, p *word) bool { return g.upos == p.upos }
	xpos := func(g, p *word) bool { return g.xpos == p.xpos }
	features := func(g, p *word) bool { return g.features == p.features }
	lemma := func(g, p *word) bool { return g.lemma == "_" || g.lemma == p.lemma }
	relation := func(g, p *word) bool { return g.relation == p.relation }
	head := func(g, p *word) bool { return g.head == partner[p.head] && (g.head == nil) == (p.head == nil) }
	functionWords := func(g, p *word) bool {
		return slices.EqualFunc(g.functionWords, p.functionWords, func(g, p *word) bool {
			return g == partner[p] && relation(g, p) && upos(g, p) && features(g, p)
		})
	}
	words := row("Words", every)
	words.aligned = -1
	return []udRow{
		{"Tokens", matchPhrases(gold.tokens, predicted.tokens), -1}, {"Sentences", matchPhrases(gold.sentences, predicted.sentences), -1}, words,
		row("UPOS", every, upos), row("XPOS", every, xpos), row("UFeats", every, features), row("AllTags", every, upos, xpos, features),
		row("Lemmas", every, lemma), row("UAS", annotated, head), row("LAS", annotated, head, relation), row("CLAS", content, head, relation),
		row("MLAS", content, head, relation, upos, features, functionWords), row("BLEX", content, head, relation, lemma),
	}
}

// conll18Report is what conll18_ud_eval.py prints with -v, or with -c for counts.
func conll18Report(rows []udRow, counts bool) string {
	var out strings.Builder
	if counts {
		out.WriteString("Metric     | Correct   |      Gold | Predicted | Aligned\n")
	} else {
		out.WriteString("Metric     | Precision |    Recall |  F1 Score | AligndAcc\n")
	}
	out.WriteString("-----------+-----------+-----------+-----------+-----------\n")
	for _, r := range rows {
		last := ""
		if counts {
			if r.name == "Words" {
				last = fmt.Sprint(r.Correct)
			} else if r.aligned > 0 {
				last = fmt.Sprint(r.aligned)
			}
			fmt.Fprintf(&out, "%-11s|%10d |%10d |%10d |%10s\n", r.name, r.Correct, r.Gold, r.Predicted, last)
			continue
		}
		if r.aligned >= 0 {
			last = fmt.Sprintf("%10.2f", percent(r.Correct, r.aligned))
		}
		s := r.Scores(F1)
		fmt.Fprintf(&out, "%-11s|%10.2f |%10.2f |%10.2f |%s\n", r.name, s.Precision, s.Recall, r.f1(), last)
	}
	return out.String()
}

// f1 is computed so that it equals the accuracy to the last bit when both sides have the same words.
func (r udRow) f1() float64 { return percent(2*r.Correct, r.Gold+r.Predicted) }
