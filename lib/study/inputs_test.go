package study

import (
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/lm"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/result"
)

func TestACellReadsPredictedTagsAndLearnedVectors(t *testing.T) {
	emptyStore(t)
	usual := makers
	t.Cleanup(func() { makers = usual })
	makers.teachers = map[corpus.Task]string{corpus.POS: "toy"}
	makers.tagger = func(p model.Profile) model.Recipe {
		c := tagger.LinearCRF(p).With(model.WLL)
		c.Epochs = 2
		return c
	}
	makers.text = func(ctx context.Context, log io.Writer) (*corpus.Corpus, error) {
		return data.Load(ctx, "toy", "", log)
	}
	makers.lm = func(p model.Profile) model.Recipe {
		return lm.Ranking(p).Using("steps=5", "embedding=6", "radius=1")
	}

	col, gold := Column{Corpus: "toy", Task: corpus.NER}, data.Must("toy").Test
	bare := must(data.Load(t.Context(), "toy", corpus.NER, nil))
	for _, split := range [][]corpus.Sentence{bare.Train, bare.Dev, bare.Test} {
		for i := range split {
			split[i].POS = nil
		}
	}
	runner := Runner{Profile: model.Quick, Log: io.Discard, corpora: map[Column]*corpus.Corpus{col: bare}}
	settings := "features=caps,pos,chunk " + RankingVectors
	in := must(runner.inputs(t.Context(), task{Key: Key{settings: settings}, column: col}))

	right, words := 0, 0
	for i, s := range in.corpus.Test {
		for j, tag := range s.POS {
			if words++; tag == gold[i].POS[j] {
				right++
			}
		}
		if !reflect.DeepEqual(s.Entities, gold[i].Entities) || !reflect.DeepEqual(s.Chunks, gold[i].Chunks) {
			t.Fatalf("the layers that the corpus had have changed in %v", s.Words)
		}
	}
	if right < words*9/10 || right == words || in.corpus.Train[0].POS == nil || in.corpus.Dev[0].POS == nil {
		t.Errorf("%d of %d predicted tags are right", right, words)
	}
	if note := in.corpus.Notes[len(in.corpus.Notes)-1]; !strings.Contains(note, "pos tags are predicted by linear-crf WLL") || bare.Test[0].POS != nil {
		t.Errorf("the note is %q, or the runner's own corpus has changed", note)
	}

	whole, forParts, err := runner.teachers(t.Context(), bare, corpus.POS)
	if err != nil || len(forParts) != jackknifeParts || len(in.corpus.Train) != len(bare.Train) {
		t.Fatalf("%d teachers, and %v", len(forParts), err)
	}
	for i, part := range partsOf(bare.Train) {
		knows := func(teacher *corpus.Corpus) bool {
			return slices.ContainsFunc(teacher.Train, func(s corpus.Sentence) bool { return slices.Equal(s.Words, part[0].Words) })
		}
		if knows(forParts[i]) || !knows(whole) {
			t.Errorf("the tagger of part %d has learned from it", i)
		}
	}

	path := strings.TrimPrefix(in.settings[1], "vectors=")
	if vectors := must(corpus.ReadVectors(path, func(string) bool { return true })); vectors.Dim != 6 || !slices.Contains(vectors.Words, "the") {
		t.Errorf("got %d vectors of size %d", len(vectors.Words), vectors.Dim)
	}
	run := portable(result.Run{Name: "window (vectors=quick/" + rankingFile + ")", Profile: "quick", Settings: []result.Setting{{Key: "vectors", Value: path}}})
	if run.Settings[0].Value != "ranking-lm" || run.Name != "window (vectors=ranking-lm)" {
		t.Errorf("the record has %v, under the name %q", run.Settings, run.Name)
	}
	if !dependent([]string{"features=pos"}, bare) || !dependent([]string{RankingVectors}, bare) || dependent([]string{"features=chunk"}, bare) {
		t.Error("the wrong cells count as dependent")
	}
}
