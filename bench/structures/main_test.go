package main

import (
	"bytes"
	"encoding/json"
	"testing"
)

func TestCompareGivesEveryFigureOnce(t *testing.T) {
	var out bytes.Buffer
	if err := compare(&out, 0); err != nil {
		t.Fatal(err)
	}
	var figures []figure
	if err := json.Unmarshal(out.Bytes(), &figures); err != nil {
		t.Fatal(err)
	}
	seen := map[figure]bool{}
	for _, f := range figures {
		if f.Microseconds <= 0 {
			t.Errorf("%v has no time", f)
		}
		f.Microseconds = 0
		seen[f] = true
	}
	if want := 5 * 2 * 2; len(figures) != want || len(seen) != want {
		t.Errorf("got %d figures, %d distinct; want %d", len(figures), len(seen), want)
	}
}
