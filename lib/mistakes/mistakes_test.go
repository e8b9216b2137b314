package mistakes

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
)

func tagged(words, tags string) corpus.Sentence {
	spans, _ := corpus.Spans(strings.Fields(tags))
	return corpus.Sentence{Words: strings.Fields(words), Entities: spans}
}

// byHand has a system with a mistake of each kind in the first sentence, and one that errs only in the second.
func byHand() *Report {
	const long, short = "Mira left New York for Acme Ltd <b> in May with Zoë", "Acme hired Zoë"
	gold := []corpus.Sentence{tagged(long, "B-PER O B-LOC I-LOC O B-ORG I-ORG O O B-DATE O B-PER"), tagged(short, "B-ORG O B-PER")}
	r := &Report{Task: corpus.NER, Gold: gold}
	for i, predicted := range [][]corpus.Sentence{
		{tagged(long, "B-LOC O O B-LOC O B-PER O B-ORG O O O B-PER"), gold[1]},
		{gold[0], tagged(short, "B-ORG O O")},
	} {
		s := modeltest.Must(newSystem(metric.Scorer{Task: corpus.NER}, gold, predicted))
		s.Name = []string{"first", "second"}[i]
		r.Systems = append(r.Systems, s)
	}
	r.SetKnownWords([]corpus.Sentence{{Words: strings.Fields("mira NEW York Acme")}})
	return r
}

func TestMistakesAreSortedIntoKindsAndTables(t *testing.T) {
	r := byHand()
	var got []Kind
	for _, m := range r.Systems[0].Mistakes[0] {
		got = append(got, m.Kind)
	}
	if want := []Kind{Type, Boundary, BoundaryAndType, Spurious, Missed}; !slices.Equal(got, want) {
		t.Errorf("the kinds are %q", got)
	}
	names, cells := r.Systems[0].confusion(r.labels())
	const want = "[PER ORG DATE LOC (none)] [[2 0 0 1 0] [1 1 0 0 0] [0 0 0 0 1] [0 0 0 1 0] [0 1 0 0 0]]"
	if got := strings.ReplaceAll(fmt.Sprint(names, cells), fmt.Sprint(math.NaN()), "0"); got != want {
		t.Errorf("the confusion is %s", got)
	}
	text := strings.Join(strings.Fields(r.View().String()), " ")
	for _, want := range []string{
		"second is ahead by 49.45", "PER 3 66.67 66.67 66.67", "DATE 1 – 0.00 0.00", "1 to 10 2 100.00 100.00 100.00", "2 2 – 0.00 0.00",
		"all known 3 25.00 33.33 28.57", "any unknown 4 66.67 50.00 57.14", "first boundary New York: LOC York: LOC",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, text)
		}
	}
}

func TestTheMistakesAddUpToTheScoreOfEveryTask(t *testing.T) {
	for layer, recipe := range map[corpus.Task]model.Recipe{
		corpus.POS:          tagger.LinearCRF(model.Quick),
		corpus.Chunk:        tagger.LinearCRF(model.Quick),
		corpus.Segment:      tagger.LinearCRF(model.Quick),
		corpus.SRL:          tagger.LinearCRF(model.Quick),
		corpus.Dependency:   modeltest.Tiny(depparser.LocalArc(model.Quick), ""),
		corpus.Constituency: conparser.PCFG(model.Quick),
	} {
		t.Run(string(layer), func(t *testing.T) {
			c := modeltest.Toy(t, layer, 10)
			trial := modeltest.Start(t, recipe, c)
			m := trial.Reopened()
			r := modeltest.Must(Find(c.Test, m, m))
			s := r.Systems[0]
			want := modeltest.Must(m.Score(c.Test)).Total()
			want.Attached = 0
			if got := s.counts(func(System, int, metric.Item) string { return "all" })["all"]; got != want {
				t.Errorf("the items give %+v, and the score %+v", got, want)
			}
			mistakes := len(slices.Concat(s.Mistakes...))
			if mistakes == 0 || mistakes-s.Count(Spurious) != want.Gold-want.Correct || mistakes-s.Count(Missed) != want.Predicted-want.Correct {
				t.Errorf("%d mistakes for %+v", mistakes, want)
			}
			if layer == corpus.Dependency && !s.known["the"] {
				t.Error("the parser's words are not known")
			}
			var page strings.Builder
			if err := r.Page().WriteHTML(t.Context(), &page); err != nil || strings.Contains(page.String(), "cannot be") {
				t.Errorf("the page is not whole: %v", err)
			}
		})
	}
}
