package result

import "github.com/trellis/trellis/lib/corpus"

// An Analysis is what a model believes about one sentence. Which fields are set depends on its task.
type Analysis struct {
	Tagging // a parser sets only Words, the Probability of its tree and, for phrases, Spans
	Parse
	Segments []string       `json:"segments,omitzero"` // the words that a segmenter found; Words are then characters
	Frames   []FrameTagging `json:"frames,omitzero"`   // semantic roles have one tagging for each predicate
}

// DropProbabilities leaves only the answers and their order, for a model whose scores define no probabilities.
func (a *Analysis) DropProbabilities() {
	a.dropProbabilities()
	for i := range a.Frames {
		a.Frames[i].dropProbabilities()
	}
	a.ArcProbabilities = nil
	a.HeadMarginals = nil
	for i := range a.Trees {
		a.Trees[i].Probability = 0
	}
}

func (t *Tagging) dropProbabilities() {
	*t = Tagging{Words: t.Words, Tags: t.Tags, Spans: t.Spans, Alternatives: t.Alternatives}
	for i := range t.Spans {
		t.Spans[i].Probability = 0
	}
	for i := range t.Alternatives {
		t.Alternatives[i].Probability = 0
	}
}

// A FrameTagging is the roles of one predicate.
type FrameTagging struct {
	Predicate int `json:"predicate"` // the word's index, from 0
	Tagging
}

// A Tagging is what a tagger believes about one sentence.
type Tagging struct {
	Words       []string `json:"words"`
	Tags        []string `json:"tags,omitzero"`        // the best sequence
	Probability float64  `json:"probability,omitzero"` // of that whole sequence

	TagProbabilities []float64 `json:"tag_probabilities,omitzero"` // the marginal of each of Tags

	TagSet    []string    `json:"tag_set,omitzero"`
	Marginals [][]float64 `json:"marginals,omitzero"` // [word][tag of TagSet]; each row sums to 1

	Spans        []ProbableSpan `json:"spans,omitzero"`        // those that Tags mark, in tasks that have spans
	Alternatives []TagSequence  `json:"alternatives,omitzero"` // the k best sequences, when asked for

	// Method says what the probabilities are sums over: "exact" for all sequences, "beam" for those of a wide beam.
	Method string `json:"method,omitzero"`
	// BeamMass is the total probability of that beam's sequences. It is 0, for unknown, in a globally normalised model.
	BeamMass float64 `json:"beam_mass,omitzero"`
}

// Tagged is a Tagging, or an Analysis, which holds one.
type Tagged interface{ AsTagging() Tagging }

// AsTagging is t itself.
func (t Tagging) AsTagging() Tagging { return t }

// A ProbableSpan is a span with the total probability of the sequences that hold exactly it.
type ProbableSpan struct {
	corpus.Span
	Probability float64 `json:"probability,omitzero"`
	Link        Link    `json:"link,omitzero"` // from a model that links, unless no entry is likelier than none
}

// A Link is the entry of a table of names that a span refers to.
type Link struct {
	Class       string  `json:"class"`
	Name        string  `json:"name"`
	Probability float64 `json:"probability"` // given the span and its label
}

// A TagSequence is one way to tag a sentence.
type TagSequence struct {
	Tags        []string `json:"tags"`
	Probability float64  `json:"probability,omitzero"`
}

// Transitions are a chain's scores for one tag after another. A forbidden move is -Inf.
type Transitions struct {
	TagSet []string
	Scores [][]float64 // [from][to]
}

// Only keeps the rows and columns of the tags that keep accepts.
func (t Transitions) Only(keep func(tag string) bool) Transitions {
	var some Transitions
	for from, tag := range t.TagSet {
		if !keep(tag) {
			continue
		}
		var row []float64
		for to, score := range t.Scores[from] {
			if keep(t.TagSet[to]) {
				row = append(row, score)
			}
		}
		some.TagSet, some.Scores = append(some.TagSet, tag), append(some.Scores, row)
	}
	return some
}

// A Contrast is one sentence as its corpus and several models annotate it.
type Contrast struct {
	Words []string  `json:"words"`
	Lines []Reading `json:"lines"` // the first is the one that the others are checked against
}

// A Reading is one annotation of a sentence. A part-of-speech tag is a span of one word.
type Reading struct {
	Name  string        `json:"name"` // such as "gold" or "bilstm WLL"
	Spans []corpus.Span `json:"spans"`
}
