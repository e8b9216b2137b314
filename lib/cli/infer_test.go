package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func runInfer(stdin string, args ...string) (string, error) {
	var out bytes.Buffer
	cmd := inferCommand()
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&out)
	cmd.SetArgs(append([]string{}, args...))
	err := cmd.Execute()
	return out.String(), err
}

// inferDifference compares two decoded JSON values, numbers to 1e-6.
func inferDifference(path string, got, want any) error {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		if _, scored := want["score"]; scored && len(want) == 1 {
			delete(got, "structure") // cases with ties list scores only
		}
		if keys := slices.Sorted(maps.Keys(got)); !slices.Equal(keys, slices.Sorted(maps.Keys(want))) {
			return fmt.Errorf("%s has the fields %v", path, keys)
		}
		for key := range want {
			if err := inferDifference(path+"."+key, got[key], want[key]); err != nil {
				return err
			}
		}
	case []any:
		got, ok := got.([]any)
		if !ok || len(got) != len(want) {
			return fmt.Errorf("%s is %v, want %v", path, got, want)
		}
		for i := range want {
			if err := inferDifference(fmt.Sprintf("%s[%d]", path, i), got[i], want[i]); err != nil {
				return err
			}
		}
	case float64:
		if number, ok := got.(float64); !ok || math.Abs(number-want) > 1e-6 {
			return fmt.Errorf("%s is %v, want %v", path, got, want)
		}
	default:
		if got != want {
			return fmt.Errorf("%s is %v, want %v", path, got, want)
		}
	}
	return nil
}

func TestInferGivesEveryReferenceValue(t *testing.T) {
	cases, err := os.ReadFile("../../lib/structure/problem/testdata/structures.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	file, count := filepath.Join(t.TempDir(), "problem.json"), 0
	for line := range bytes.Lines(cases) {
		var c struct {
			Name    string
			Problem json.RawMessage
			Expect  map[string]any
		}
		if err := errors.Join(json.Unmarshal(line, &c), os.WriteFile(file, c.Problem, 0o600)); err != nil {
			t.Fatal(err)
		}
		out, err := runInfer("", file)
		if _, impossible := c.Expect["error"]; (err != nil) != impossible {
			t.Errorf("%s: the error is %v", c.Name, err)
		}
		var got any
		if err := errors.Join(json.Unmarshal([]byte(out), &got), inferDifference(c.Name, got, c.Expect)); err != nil {
			t.Error(err)
		}
		if wrapped, _ := runInfer(string(line), "-", "--json"); wrapped != out {
			t.Errorf("%s: the whole case, on standard input, gives another answer", c.Name)
		}
		count++
	}
	if count < 100 {
		t.Errorf("only %d cases", count)
	}
}

func TestInferListsKStructures(t *testing.T) {
	for k, want := range map[string]int{"1": 1, "3": 3, "10000": 4} {
		out, err := runInfer(`{"structure": "chain", "emissions": [[2, 1], [0, 3]]}`, "-", "--k", k)
		if got := strings.Count(out, `"score"`); err != nil || got != want {
			t.Errorf("--k %s lists %d structures, want %d; error %v", k, got, want, err)
		}
	}
}

func TestInferTellsWrongUsageFromBadInput(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.json")
	for _, c := range []struct {
		args    []string
		usage   bool
		message string
	}{
		{nil, true, "one FILE"},
		{[]string{"a", "b"}, true, "one FILE"},
		{[]string{"-", "--k", "0"}, true, "--k"},
		{[]string{missing}, false, missing},
		{[]string{t.TempDir()}, false, "directory"},
		{[]string{"-"}, false, "stdin:1: the file is empty"},
	} {
		out, err := runInfer("", c.args...)
		if _, usage := errors.AsType[usageError](err); err == nil || usage != c.usage || !strings.Contains(err.Error(), c.message) || out != "" {
			t.Errorf("%v: output %q, error %v, wrong usage %v", c.args, out, err, usage)
		}
	}
}
