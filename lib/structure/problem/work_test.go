package problem

import (
	"fmt"
	"strings"
	"testing"
)

func zeros(shape ...int) string {
	if len(shape) == 0 {
		return "0"
	}
	inner := zeros(shape[1:]...)
	return "[" + strings.Repeat(inner+",", shape[0]-1) + inner + "]"
}

func TestWorkThatWouldTakeTooLongIsRefused(t *testing.T) {
	for _, c := range []struct {
		structure, field, scores string
		k                        int
		want                     string
	}{
		{"chain", "emissions", zeros(3, 2), MostStructures, ""},
		{"chain", "emissions", zeros(3, 2), MostStructures + 1, "the limit is 10000"},
		{"chain", "emissions", zeros(100, 4000), 1, "fewer words"},
		{"chain", "emissions", zeros(5000, 2), MostStructures, "at most 991"},
		{"segmentation", "segments", zeros(100, 1, 4000), 1, "fewer words"},
		{"projective", "arcs", zeros(1100, 1100), 1, "fewer words"},
		{"nonprojective", "arcs", zeros(301, 301), 100, "at most 36"},
		{"spans", "spans", zeros(1100, 1101, 1), 1, "fewer words"},
	} {
		p, err := Read(strings.NewReader(fmt.Sprintf(`{"structure": %q, %q: %s}`, c.structure, c.field, c.scores)), "test")
		if err != nil {
			t.Fatal(err)
		}
		_, err = p.Solve(c.k)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s, k=%d: got %v, want %q", c.structure, c.k, err, c.want)
		}
	}
}
