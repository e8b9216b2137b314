package corpus

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestVectorFiles(t *testing.T) {
	const body = "owl 1 0.5 -2.5e-1\nelk 0 1 -0.125\n"
	want := &Vectors{Dim: 3, Words: []string{"owl", "elk"}, Values: []float32{1, 0.5, -0.25, 0, 1, -0.125}}
	var written strings.Builder
	if err := want.Write(&written); err != nil {
		t.Fatal(err)
	}
	contents := []string{body, "2 3\n" + body, written.String(), replacing(" ", "\t")(body), replacing(" ", "  ")(body)}
	for _, save := range savings {
		contents = append(contents, save("2 3\n"+body))
	}
	for _, content := range contents {
		if got, err := ReadVectors(write(t, content), nil); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", content, got, err)
		}
	}
	got, err := ReadVectors(write(t, "7 1 2\n. . . 3 4\nx 5 6\n"), func(word string) bool { return word != "x" })
	if err != nil || !slices.Equal(got.Words, []string{"7", ". . ."}) || !slices.Equal(got.Row(1), []float32{3, 4}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestVectorFaults(t *testing.T) {
	for content, want := range map[string]string{
		"a 1 2\nb 1\n": "f:2:", "a 1 2\nb 1 2 3\n": "3 numbers", "a 1 2\nb 1 NaN\n": "finite", "a 1 2\nb 1 0,5\n": `"0,5"`,
		"3 2\na 1 2\n": "promises 3", "1 2\na \x80\x3f\x00": "binary", "": "no vectors", "just words\n": "f:1:", "x 1 2\n": "none of its 1 words",
	} {
		_, err := ReadVectors(write(t, content), func(word string) bool { return word != "x" })
		wantError(t, err, want)
	}
}

func TestParseDecimalAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := strconv.FormatFloat(rng.NormFloat64()*10, 'f', 1+rng.IntN(8), 64)
		want, _ := strconv.ParseFloat(text, 32)
		if got, n := parseDecimal(text + " 1"); got != float32(want) || n != len(text) {
			t.Fatalf("%s: got %v of length %d", text, got, n)
		}
	}
}
