package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/result"
)

// version1Folder holds what the release that wrote format 1 saved. Its save.sh says how.
var version1Folder = filepath.Join("testdata", "v1")

// A savedSample is a row of models.tsv or checkpoints.tsv.
type savedSample struct {
	folder, preset, task string
	settings             []string
}

// savedSamples reads the list of one kind of sample, which must name every folder of that kind.
func savedSamples(t *testing.T, kind string) []savedSample {
	t.Helper()
	content := string(must(os.ReadFile(filepath.Join(version1Folder, kind+".tsv"))))
	var samples []savedSample
	for _, row := range slices.Collect(strings.Lines(content))[1:] {
		cells := strings.Split(row, "\t")
		samples = append(samples, savedSample{cells[0], cells[1], cells[2], strings.Fields(cells[3])})
	}
	folders := must(os.ReadDir(filepath.Join(version1Folder, kind)))
	if len(samples) == 0 || len(samples) != len(folders) {
		t.Fatalf("%s.tsv lists %d samples, and there are %d folders", kind, len(samples), len(folders))
	}
	return samples
}

func gunzip(path string) []byte {
	packed := bytes.NewReader(must(os.ReadFile(path)))
	return must(io.ReadAll(must(gzip.NewReader(packed))))
}

// near allows for the rounding of float32, which differs between processors. Whole numbers below 1000 must be equal.
func near(got, want float64) bool {
	return math.Abs(got-want) <= 1e-3*math.Abs(want)+1e-30
}

// differences lists the places at which two JSON values differ, other than by rounding.
func differences(place string, got, want json.RawMessage) []string {
	var found []string
	var gotObject, wantObject map[string]json.RawMessage
	if json.Unmarshal(got, &gotObject) == nil && json.Unmarshal(want, &wantObject) == nil {
		both := map[string]json.RawMessage{}
		maps.Copy(both, gotObject)
		maps.Copy(both, wantObject)
		for _, key := range slices.Sorted(maps.Keys(both)) {
			found = append(found, differences(place+"."+key, gotObject[key], wantObject[key])...)
		}
		return found
	}
	var gotList, wantList []json.RawMessage
	if json.Unmarshal(got, &gotList) == nil && json.Unmarshal(want, &wantList) == nil && len(gotList) == len(wantList) {
		for i := range wantList {
			found = append(found, differences(fmt.Sprintf("%s[%d]", place, i), gotList[i], wantList[i])...)
		}
		return found
	}
	if !sameWord(string(got), string(want)) {
		found = append(found, fmt.Sprintf("%s is %.100q, want %.100q", place, got, want))
	}
	return found
}

// sameWord compares two numbers by near, and anything else exactly.
func sameWord(got, want string) bool {
	x, gotErr := strconv.ParseFloat(got, 64)
	y, wantErr := strconv.ParseFloat(want, 64)
	return got == want || gotErr == nil && wantErr == nil && near(x, y)
}

// unnormalised are the models whose scores define no probabilities. Format 1 printed those of a softmax all the same.
var unnormalised = []string{"ffnn-arc", "kiperwasser2016", "cheng2016", "kuncoro2016", "socher2013", "arc-hybrid", "stern"}

func withoutProbabilities(saved []byte) []byte {
	var analyses []result.Analysis
	must(0, json.Unmarshal(saved, &analyses))
	for i := range analyses {
		analyses[i].DropProbabilities()
	}
	return must(json.Marshal(analyses))
}

func TestModelsOfVersion1PredictTheSame(t *testing.T) {
	for _, sample := range savedSamples(t, "models") {
		t.Run(sample.folder, func(t *testing.T) {
			dir := filepath.Join(version1Folder, "models", sample.folder)
			m, err := Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			if sample.task == "text" {
				wantSameVectors(t, m, dir)
				return
			}
			reader := must(corpus.Open(filepath.Join(version1Folder, "inputs", "sentences.txt"), corpus.Options{Task: m.Run.Task}))
			defer reader.Close()
			var got bytes.Buffer
			if err := predict.WriteAnalyses(t.Context(), &got, m, reader, 2); err != nil {
				t.Fatal(err)
			}
			want := gunzip(filepath.Join(dir, "predicted.json.gz"))
			if slices.Contains(unnormalised, sample.folder) {
				want = withoutProbabilities(want)
			}
			found := differences("sentences", got.Bytes(), want)
			if len(found) > 0 {
				t.Errorf("%d differences:\n%s", len(found), strings.Join(found[:min(len(found), 10)], "\n"))
			}
		})
	}
}

func wantSameVectors(t *testing.T, m *model.Model, dir string) {
	t.Helper()
	const name = vectorsFile
	var got strings.Builder
	must(0, m.Vectors().Write(&got))
	want := strings.Fields(string(must(os.ReadFile(filepath.Join(dir, name)))))
	if len(want) == 0 || !slices.EqualFunc(strings.Fields(got.String()), want, sameWord) {
		t.Errorf("%s differs:\n%.300s", name, &got)
	}
}

func TestDifferencesAllowOnlyRounding(t *testing.T) {
	const want = `[{"heads":[2,0],"tag":"NP","p":2.5e-8}]`
	for got, count := range map[string]int{
		`[{"tag":"NP","heads":[2,0],"p":2.50001e-8}]`:     0,
		`[{"heads":[2,1],"tag":"VP","p":2.6e-8}]`:         3,
		`[{"heads":[2],"tag":"NP"}]`:                      2,
		`[{"heads":[2,0],"tag":"NP","p":2.5e-8,"new":1}]`: 1,
		`[]`: 1,
	} {
		if found := differences("", []byte(got), []byte(want)); len(found) != count {
			t.Errorf("%s: got %q, want %d differences", got, found, count)
		}
	}
}

func TestEveryFamilyRefusesTooManyAnswers(t *testing.T) {
	for _, folder := range []string{"linear-crf", "chen2014", "pcfg"} {
		m := must(Open(filepath.Join(version1Folder, "models", folder)))
		wantError[[]result.Analysis](t, "the limit is 100")(m.Explain([]corpus.Sentence{{Words: []string{"Hi"}}}, model.MostAnswers+1))
	}
}
