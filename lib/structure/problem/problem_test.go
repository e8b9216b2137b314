package problem

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/structuretest"
)

type reference struct {
	Name    string
	Problem json.RawMessage
	Expect  struct {
		LogZ           float64 `json:"log_z"`
		Entropy, Count float64
		Error          string
	}
}

func references(t testing.TB) (cases []reference) {
	text, err := os.ReadFile("testdata/structures.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c reference
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func solve(text string, k int) (*Answer, error) {
	p, err := Read(strings.NewReader(text), "f.json")
	if err != nil {
		return nil, err
	}
	return p.Solve(k)
}

// The test of `trellis infer` compares the structures and marginals too.
func TestReferenceValues(t *testing.T) {
	for _, c := range references(t) {
		got, err := solve(string(c.Problem), 5)
		if want := c.Expect; want.Error != "" || err != nil {
			if err == nil || err.Error() != want.Error {
				t.Errorf("%s: error %v, want %q", c.Name, err, want.Error)
			}
		} else if math.Abs(got.LogZ-want.LogZ) > 1e-6 || math.Abs(got.Entropy-want.Entropy) > 1e-6 || float64(got.Count) != want.Count {
			t.Errorf("%s: got %v %v %v, want %v", c.Name, got.LogZ, got.Entropy, got.Count, want)
		}
	}
}

// The conformance suite shows that KBest lists every structure. Here the small reference
// problems get new scores, large, forbidden and tied, and are checked against that list.
func TestRescoredProblemsAgreeWithEnumeration(t *testing.T) {
	rng, score := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`-?\d+\.\d+`)
	for _, c := range references(t) {
		if !strings.HasPrefix(c.Name, "small") || c.Expect.Count > 1500 {
			continue
		}
		original, err := Read(bytes.NewReader(c.Problem), c.Name)
		if err != nil {
			t.Fatal(err)
		}
		list, err := structure.KBest(original.Space, original.Scores, 2000)
		if err != nil || float64(len(list)) != c.Expect.Count {
			t.Fatalf("%s: %d structures, %v; want %v", c.Name, len(list), err, c.Expect.Count)
		}
		var all [][]int
		for _, solution := range list {
			all = append(all, solution.Parts)
		}
		for round := range 24 {
			level, noise := []float64{0, 1, 60, 1e4}[round%4], []float64{0, 1, 50}[round%3]
			text := score.ReplaceAllStringFunc(string(c.Problem), func(string) string {
				if round >= 12 && rng.IntN(6) == 0 {
					return "null"
				}
				return strconv.FormatFloat(level*float64(rng.IntN(3)-1)+noise*rng.NormFloat64(), 'f', 2, 64)
			})
			p, err := Read(strings.NewReader(text), c.Name)
			if err == nil {
				err = structuretest.CheckScores(p.Space, all, p.Scores)
			}
			if err != nil {
				t.Fatalf("%s: %v", text, err)
			}
		}
	}
}

func TestErrorsNameFileLineAndCause(t *testing.T) {
	const chain, rules = `{"structure": "chain",` + "\n", `{"structure": "rules", "leaves": [[0, 0]], "rules": [], "grammar": `
	for text, want := range map[string]string{
		" ":                                  "f.json:1: the file is empty",
		"[1]":                                "f.json:1: the file must hold a JSON object",
		"{}\n{}":                             "f.json:2: more text follows",
		"{}":                                 `f.json:1: field "structure" is missing`,
		`{"structure": "tree"}`:              `unknown structure "tree"; want one of chain, segmentation`,
		`{"structure": 3}`:                   "structure must be a string",
		`{"problem": 3}`:                     "problem must hold a JSON object",
		`{"problem": {}, "k": 1}`:            `unknown field "k"`,
		chain + `"emissions": [[1`:           "f.json:2: the JSON stops",
		chain + `"emissions": [[-Infinity]]`: "or null to forbid",
		chain + `"emisions": [[1]]}`:         `f.json:2: unknown field "emisions"; want structure, emissions,`,
		chain + `"Emissions": [[1]]}`:        `unknown field "Emissions"`,
		chain + `"start": [1]}`:              `f.json:1: field "emissions" is missing`,
		chain + `"stop": [1], "stop": [1]}`:  `f.json:2: field "stop" is given twice`,
		chain + `"emissions": 4}`:            "emissions must be a list",
		chain + `"emissions": [1, 2]}`:       "emissions has shape [2]; want emissions[position][tag]",
		chain + `"emissions": [[1], null]}`:  "emissions[1] is null; want a list",
		chain + `"emissions": [[], 1]}`:      "emissions[1] is 1; want a list",
		chain + `"emissions": [[1, [2]]]}`:   "emissions[0][1] is a list",
		chain + `"emissions": [["1"]]}`:      `emissions[0][0] is "1"; want a number or null`,
		chain + `"emissions": [[1e999]]}`:    "emissions[0][0] is 1e999, which is too large",

		chain + "\"emissions\": [[1, 2],\n[3]]}":                       "f.json:3: emissions[1] has length 1, but emissions[0] has length 2",
		chain + "\"emissions\": [[1, 2]],\n\"start\": [0]}":            "f.json:3: start has shape [1]; want [2], as start[tag]",
		`{"structure": "projective", "arcs": [[0, 0]]}`:                "arcs has shape [1][2]; want [1][1]",
		`{"structure": "projective", "arcs": [[0]], "single_root": 1}`: "single_root must be true or false",
		`{"structure": "siblings", "arcs": [[0]]}`:                     `field "siblings" is missing`,
		`{"structure": "spans", "spans": [[[0]]]}`:                     "spans has shape [1][1][1]; want [1][2][1]",
		rules + `[[0, 2, 0]]}`:                                         "grammar[0][1] must be a symbol, from 0 to 1",
		rules + `[[0, 1, 0], [0, 1, 0]]}`:                              "rule 1 repeats rule 0",
		rules + `[[0, 1, 0]]}`:                                         "rules has shape [0]; want rules[start][split][end][rule]",
	} {
		if _, err := solve(text, 1); err == nil || !strings.HasPrefix(err.Error(), "f.json:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v\nwant %s", text, err, want)
		}
	}
}

func TestOptionalFormsAndEdges(t *testing.T) {
	const short = `{"structure": "chain", "emissions": [[0, 0], [0, 0]]}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(short)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int64{
		short: 4, "\ufeff" + short + "\r\n": 4, wide: 4,
		`{"structure": "chain", "emissions": [[0, 0], [0, 0], [0, 0]], "transitions": [[[0, null], [null, 0]], [[0, 0], [0, 0]]]}`: 4,
		`{"structure": "chain", "emissions": [], "transitions": [[0]], "start": [0], "stop": [0]}`:                                 1,
		`{"structure": "chain", "emissions": [` + strings.Repeat("[0, 0], ", 51) + `[0, 0]]}`:                                      1 << 52,
		`{"structure": "chain", "emissions": [` + strings.Repeat("[0, 0], ", 52) + `[0, 0]]}`:                                      0,
		`{"structure": "nonprojective", "arcs": [[9, 0, 0], [9, 9, 0], [9, 0, 9]]}`:                                                2,
		`{"structure": "nonprojective", "arcs": [[null]]}`:                                                                         1,
		`{"structure": "segmentation", "segments": []}`:                                                                            1,
		`{"structure": "spans", "spans": []}`:                                                                                      1,
		`{"structure": "rules", "grammar": [], "leaves": [[0, 0]], "rules": [[[[], []], [[], []]], [[[], []], [[], []]]]}`:         2,
	} {
		answer, err := solve(text, 5)
		if err == nil {
			err = answer.Write(io.Discard)
		}
		if err != nil || answer.Count != want {
			t.Errorf("%.100s: got %v, %v; want a count of %d", text, answer, err, want)
		}
	}
}

// FuzzRead wants any text to give an error that names the file, or an answer that is valid JSON.
func FuzzRead(f *testing.F) {
	for _, c := range slices.DeleteFunc(references(f), func(c reference) bool { return len(c.Problem) > 600 }) {
		f.Add(string(c.Problem))
	}
	f.Fuzz(func(t *testing.T, text string) {
		answer, err := solve(text, 3)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f.json:") && !errors.Is(err, structure.ErrNoStructure) {
				t.Fatal(err)
			}
			return
		}
		var out bytes.Buffer
		if err := answer.Write(&out); err != nil || !json.Valid(out.Bytes()) {
			t.Fatal(err, out.String())
		}
	})
}
