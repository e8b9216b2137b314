package predict_test

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/conparser"
	"github.com/trellis/trellis/lib/model/depparser"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/predict"
)

// names is a model that has learned "Mira left New York".
func names(t *testing.T) *model.Model {
	return modeltest.Start(t, tagger.LinearCRF(model.Quick), modeltest.Names()).Fit(t).Reopened()
}

func TestEveryTaskGivesPlacesInTheText(t *testing.T) {
	const text = "Zoë  *saw* the 🦉.\nThe owl *sang*."
	for layer, recipe := range map[corpus.Task]model.Recipe{
		corpus.POS:          tagger.LinearCRF(model.Quick),
		corpus.Chunk:        tagger.LinearCRF(model.Quick),
		corpus.Segment:      tagger.LinearCRF(model.Quick),
		corpus.SRL:          tagger.LinearCRF(model.Quick),
		corpus.Dependency:   modeltest.Tiny(depparser.LocalArc(model.Quick), ""),
		corpus.Constituency: conparser.PCFG(model.Quick),
	} {
		t.Run(string(layer), func(t *testing.T) {
			m := modeltest.Start(t, recipe, modeltest.Toy(t, layer, 20)).Reopened()
			d := modeltest.Must(predict.Annotate(m, text, predict.Options{Marginals: true}))
			if len(d.Sentences) != 2 || d.Sentences[1].Start != 18 {
				t.Fatalf("the sentences are %+v", d.Sentences)
			}
			check := func(p corpus.Place) {
				if p.Text == "" || string([]rune(text)[p.Start:p.End]) != p.Text {
					t.Errorf("%+v is not in the text", p)
				}
			}
			for _, span := range d.Spans {
				check(span.Place)
			}
			s := d.Sentences[1]
			for _, word := range s.Words {
				check(word.Place)
			}
			total := 0.0
			for _, p := range s.Words[0].Marginals {
				total += p
			}
			for _, p := range s.Words[0].HeadMarginals {
				total += p
			}
			whole := map[corpus.Task]bool{
				corpus.POS:          s.Words[0].Tag != "" && math.Abs(total-1) < 1e-3,
				corpus.Chunk:        d.Spans != nil && math.Abs(total-1) < 1e-3,
				corpus.Segment:      s.Words[len(s.Words)-1].End == len([]rune(text)),
				corpus.SRL:          len(s.Frames) == 1 && s.Frames[0].Predicate.Text == "sang" && len(s.Frames[0].Arguments) > 0,
				corpus.Dependency:   s.Words[0].Head != nil && math.Abs(total-1) < 1e-3,
				corpus.Constituency: strings.Contains(s.Tree, " owl)") && len(d.Spans) > 0,
			}
			if !whole[layer] {
				t.Errorf("got %+v", d)
			}
		})
	}
}

func TestDocumentsComeFromLinesFilesAndJSON(t *testing.T) {
	m := names(t)
	folder := filepath.Dir(modeltest.File(t, "a.txt", "\r\nMira left New York"))
	modeltest.Must(0, os.WriteFile(filepath.Join(folder, "b.jsonl"), []byte(`{"text": ""}`), 0o600))
	file := func(content string) string { return modeltest.File(t, "input", content) }
	for _, c := range []struct {
		path    string
		options predict.Options
		want    []string // in the output, or in the error
	}{
		{path: file("Mira left New York\r\n\n"), want: []string{
			`{"id":1,"text":"Mira left New York","spans":[{"start":0,"end":4,"text":"Mira","label":"PER","probability":0.`,
			`{"id":2,"text":"","spans":[]}` + "\n",
		}},
		{path: file("\n" + `{"id": 12345678901234567890, "text": "", "spans": 1, "meta": {"a": "<b>"}}`), want: []string{
			`{"id":12345678901234567890,"text":"","spans":[],"meta":{"a":"<b>"}}`,
		}},
		{path: folder, want: []string{`{"id":"a.txt","text":"\r\nMira left New York","spans":[{"start":2,`, `{"id":"b.jsonl:1",`}},
		{path: file("Mira left New\nYork"), options: predict.Options{Format: corpus.Prose}, want: []string{`"id":"input"`, `"New\nYork"`}},
		{path: file("Zo\xeb"), options: predict.Options{Encoding: "latin1"}, want: []string{`"Zoë"`}},
		{path: file("Zo\xeb"), want: []string{"input:1: bytes that are not UTF-8"}},
		{path: file(`{"text": "a"}` + "\n" + `{"text": null}`), want: []string{`{"id":1,`, `input:2: read as JSONL: a document must be`}},
		{path: file(`[{"text": "a"}]`), want: []string{"is a JSON array"}},
		{path: file("a"), options: predict.Options{Format: corpus.CoNLLU}, want: []string{"not --format conllu"}},
	} {
		var out strings.Builder
		err := predict.WriteDocuments(t.Context(), &out, m, c.path, c.options)
		for _, want := range c.want {
			if got := fmt.Sprint(out.String(), err); !strings.Contains(got, want) {
				t.Errorf("got %s\nwant %s", got, want)
			}
		}
	}
}

// A reader that waited for more input would leave this test hanging.
func TestAnOpenPipeIsAnsweredAsItsLinesCome(t *testing.T) {
	m := names(t)
	inOwnFormat := func(w io.Writer) error {
		r, err := corpus.Open("-", corpus.Options{Task: corpus.NER})
		if err != nil {
			return err
		}
		defer r.Close()
		return predict.WritePredictions(t.Context(), w, m, r)
	}
	asDocuments := func(w io.Writer) error { return predict.WriteDocuments(t.Context(), w, m, "-", predict.Options{}) }
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for _, c := range []struct {
		write    func(io.Writer) error
		question string
		lines    int
	}{
		{asDocuments, "Mira left New York\n", 1},
		{inOwnFormat, "Mira left New York\n", 5},
		{inOwnFormat, "Mira\tO\nleft\tO\nNew\tB-X\nYork\tI-X\n\n", 5},
	} {
		stdin, questions, err := os.Pipe()
		modeltest.Must(0, err)
		os.Stdin = stdin
		out, in := io.Pipe()
		go func() { in.CloseWithError(c.write(in)) }()
		answers := bufio.NewReader(out)
		for range 3 {
			modeltest.Must(questions.WriteString(c.question))
			var answer strings.Builder
			for range c.lines {
				answer.WriteString(modeltest.Must(answers.ReadString('\n')))
			}
			if !strings.Contains(answer.String(), "PER") {
				t.Errorf("%q got %q", c.question, answer.String())
			}
		}
		questions.Close()
		if rest := modeltest.Must(io.ReadAll(answers)); len(rest) > 0 {
			t.Errorf("%q is left over", rest)
		}
		stdin.Close()
	}
}
