package preset_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleFind() {
	p, _ := preset.Find("bilstm")
	recipe, err := p.Recipe(model.Quick, 1, "loss=sll", "hidden=50")
	fmt.Println(recipe.Name(), err)
	// Output: bilstm SLL (hidden=50) <nil>
}

// trials spread the presets over the tasks and the settings. An untrained model scores under 30 on each.
var trials = map[string]struct {
	task     corpus.Task
	least    float64
	settings string
}{
	"linear-crf":          {corpus.Chunk, 95, "rate=0.05"},
	"window":              {corpus.NER, 75, "features=caps,suffix,prefix,shape,pos,gazetteer gazetteer=NAMES"},
	"sentence-cnn":        {corpus.SRL, 70, "top=32"},
	"ffnn-crf":            {corpus.Segment, 85, "features=bigram"},
	"tanh-crf":            {corpus.POS, 90, ""},
	"lstm":                {corpus.POS, 85, ""},
	"bilstm":              {corpus.Chunk, 90, "layers=2 constrained=false scheme=iob2"},
	"encoder-decoder":     {corpus.Chunk, 75, ""},
	"bilstm-crf":          {corpus.Chunk, 90, "transitions=sparse"},
	"label-embedding-crf": {corpus.Chunk, 90, ""},
	"huang2015":           {corpus.NER, 75, ""},
	"lample2016":          {corpus.NER, 70, "top=32 spelling=16"},
	"chiu2016":            {corpus.NER, 70, "spelling=16"},
	"semi-crf":            {corpus.Chunk, 90, ""},
	"lin2009":             {corpus.NER, 75, "rate=0.05 text=TEXT clusters=16,64"},
	"passos2014":          {corpus.NER, 75, "rate=0.05 text=TEXT gazetteer=NAMES phrase-vectors=16"},
	"luo2015":             {corpus.NER, 75, "rate=0.05 gazetteer=NAMES"},
	"he2017":              {corpus.SRL, 70, ""},
	"beam-tagger":         {corpus.Chunk, 85, "pretrain=60 beam=4"},
	"bert-crf":            {corpus.Chunk, 85, "pretrained-rate=0.005 pretrained=BERT"},
}

func TestEveryTaggerLearnsToyAndPredictsAlike(t *testing.T) {
	var text []byte
	for _, s := range data.Must("toy").Train {
		text = fmt.Appendln(text, strings.Join(s.Words, " "))
	}
	for _, p := range preset.List() {
		if p.Family != "tagger" {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			trial, found := trials[p.Name]
			if !found {
				t.Fatal("this preset has no trial")
			}
			toy, dir := must(data.Load(t.Context(), "toy", trial.task, nil)), t.TempDir()
			// Sentences that need the tall grid would double the time spent compiling.
			for _, split := range []*[]corpus.Sentence{&toy.Train, &toy.Dev, &toy.Test} {
				*split = slices.DeleteFunc(slices.Clone(*split), func(s corpus.Sentence) bool {
					return trial.task == corpus.Segment && len(corpus.Characters(s.Words...)) > 48
				})
			}
			settings := trial.settings
			if before, found := strings.CutSuffix(settings, "BERT"); found {
				settings = before + modeltest.Transformer(t)
			}
			inputs := t.TempDir()
			for name, content := range map[string][]byte{"NAMES": []byte("PER\tMira\r\nLOC New York\r\n"), "TEXT": text} {
				must(0, os.WriteFile(filepath.Join(inputs, name), content, 0o600))
				settings = strings.Replace(settings, "="+name, "="+filepath.Join(inputs, name), 1)
			}
			const sizes = "steps=160 batch=288 hidden=32 embedding=16 rate=0.02 dropout=0.1 input-dropout=0.1"
			recipe := modeltest.Sized(must(p.Recipe(model.Quick, 1)), sizes, settings)
			trained := must(store.TrainInto(t.Context(), dir, store.Refuse, recipe, toy, io.Discard))
			must(0, os.RemoveAll(inputs)) // The saved model must carry what it needs of them.
			withGloVe, err := p.Recipe(model.Quick, 1, "vectors=glove")
			if (err == nil) != (recipe.Encoder != nil && p.Name != "bert-crf") || err == nil && !strings.HasSuffix(withGloVe.Name(), "(vectors=glove)") {
				t.Errorf("with GloVe it is named %q (%v)", withGloVe.Name(), err)
			}
			if score := trained.Run.Test.Main(); score < trial.least {
				t.Errorf("it scores %.1f on toy, under %v", score, trial.least)
			}

			sentences := slices.Concat(toy.Test[:30], []corpus.Sentence{{}, {Words: []string{"Hi"}}, {Words: strings.Fields("The old man the boats .")}})
			batched, reloaded := must(trained.Predict(sentences)), must(store.Open(dir))
			if again := must(reloaded.Predict(sentences)); len(batched) != len(sentences) || !reflect.DeepEqual(batched, again) {
				t.Error("the reloaded model predicts otherwise")
			}
			analyses := must(reloaded.Explain(sentences, 3))
			for i := 20; i < len(sentences); i++ {
				if alone := must(reloaded.Predict(sentences[i : i+1])); !reflect.DeepEqual(alone[0], batched[i]) {
					t.Errorf("alone %+v, in a batch %+v", alone[0], batched[i])
				}
				checkTagging(t, analyses[i].Tagging)
				for _, frame := range analyses[i].Frames {
					if checkTagging(t, frame.Tagging); !strings.HasSuffix(frame.Tags[frame.Predicate], "-V") {
						t.Errorf("the predicate at %d is not V in %v", frame.Predicate, frame.Tags)
					}
				}
			}
		})
	}
}

// checkTagging tests what must hold between a tagging's probabilities.
func checkTagging(t *testing.T, tagging result.Tagging) {
	t.Helper()
	if len(tagging.Tags) == 0 {
		return
	}
	if len(tagging.Marginals) != len(tagging.Tags) || tagging.Method == "" {
		t.Errorf("it lacks marginals: %+v", tagging)
	}
	total := 0.0
	for _, alternative := range tagging.Alternatives {
		total += alternative.Probability
	}
	if best := tagging.Alternatives[0]; !slices.Equal(best.Tags, tagging.Tags) || math.Abs(best.Probability-tagging.Probability) > 1e-6 || !(total > 0 && total < 1+1e-6) {
		t.Errorf("the alternatives do not fit: %+v", tagging)
	}
	for word, row := range tagging.Marginals {
		sum := 0.0
		for _, p := range row {
			sum += p
		}
		if !(math.Abs(sum-1) < 1e-6) || tagging.TagProbabilities[word] < tagging.Probability-1e-6 {
			t.Errorf("word %d has marginals that sum to %v, or are under the whole sequence's", word, sum)
		}
	}
	for _, span := range tagging.Spans {
		if !(span.Probability > tagging.Probability-1e-6 && span.Probability <= 1) {
			t.Errorf("%+v, in a sequence of probability %v", span, tagging.Probability)
		}
	}
}
