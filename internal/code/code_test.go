package code

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

const sample = `package main

import "math"

// Part is watched.
type Part struct{ Size int }

func (p Part) Build() float64 { return helper(p.Size) * scale * second }

func helper(n int) float64 { return math.Sqrt(float64(n)) }

var (
	scale     = 2.0
	unrelated = 3.0
)

const (
	first = iota
	second
)

func init() { scale += 4 }

func other() float64 { return unrelated + 5 }

func main() { println(Part{6}.Build()) }
`

func write(t *testing.T, folder, source string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, "main.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
}

func hashOfPart(t *testing.T, p program, folder string) string {
	t.Helper()
	hash, err := p.hashOf(folder, "main", "Part")
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

// build stands for compiling a source: each one gives another program.
func build(t *testing.T, source string) (p program, folder string) {
	folder = t.TempDir()
	write(t, folder, source)
	return program{hash: source, built: time.Now().Add(time.Hour)}, folder
}

func TestOnlyAnEditThatAPartCanFeelChangesItsHash(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	p, folder := build(t, sample)
	before := hashOfPart(t, p, folder)
	for _, edit := range []struct {
		from, to string
		changes  bool
	}{
		{"is watched", "has another comment,\n// of two lines", false},
		{"{ return helper(p.Size) *", "{\n\n\t// Why.\n\treturn helper(p.Size) *", false},
		{"= 3.0", "= 3.5", false},
		{"+ 5", "+ 6", false},
		{"Part{6}", "Part{7}", false},
		{"Size int", "Size int `min:\"1\"`", true},
		{"* scale", "/ scale", true},
		{"Sqrt", "Cbrt", true},
		{"= 2.0", "= 2.5", true},
		{"+= 4", "+= 5", true},
		{"func main() {", "func main() { scale = 1;", true},
		{"\tsecond\n", "\tbetween\n\tsecond\n", true},
	} {
		if !strings.Contains(sample, edit.from) {
			t.Fatalf("the sample lacks %q", edit.from)
		}
		p, folder := build(t, strings.Replace(sample, edit.from, edit.to, 1))
		if changed := hashOfPart(t, p, folder) != before; changed != edit.changes {
			t.Errorf("from %q to %q: the hash changed: %v", edit.from, edit.to, changed)
		}
	}
}

func TestSourceThatCannotBeTrustedGivesTheProgramsHash(t *testing.T) {
	for name, source := range map[string]string{
		"a package with no version": strings.Replace(sample, `"math"`, `"example.com/mine/math"`, 1),
		"an embedded file":          strings.Replace(sample, `"math"`, `("math"; _ "embed")`, 1),
		"no such type":              "package main",
		"newer than the program":    sample,
		"gone":                      sample,
	} {
		t.Setenv("TRELLIS_HOME", t.TempDir())
		p, folder := build(t, source)
		switch name {
		case "newer than the program":
			p.built = time.Now().Add(-time.Hour)
		case "gone":
			folder = filepath.Join(folder, "gone")
		}
		if hashOfPart(t, p, folder) != p.hash {
			t.Errorf("%s: the source was trusted", name)
		}
	}
}

func TestAProgramKeepsItsHashWhenItsSourceIsEditedLater(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	p, folder := build(t, sample)
	before := hashOfPart(t, p, folder)
	write(t, folder, strings.Replace(sample, "Sqrt", "Cbrt", 1))
	if after := hashOfPart(t, p, folder); after != before || after == p.hash {
		t.Errorf("it went from %q to %q", before, after)
	}
}

type compiled struct{}

func (compiled) Build() {}

func TestATypeIsTracedToItsFolder(t *testing.T) {
	if _, err := os.Stat(filepath.Join(folderOf(reflect.TypeFor[compiled]()), "code_test.go")); err != nil || folderOf(reflect.TypeFor[compiled]()) == "" {
		t.Errorf("got %q", folderOf(reflect.TypeFor[compiled]()))
	}
}
