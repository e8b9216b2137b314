//go:build integration

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
)

// A module is a user's own, outside the repository, with a store of its own.
type module struct {
	dir string
	env []string
}

// newHome is a cache folder with an empty store, and this machine's plugin and chart library.
func newHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"xla", "assets"} {
		must(0, os.Symlink(must(cache.Path(name)), filepath.Join(home, name)))
	}
	return home
}

func newModule(t *testing.T) module {
	m := module{dir: t.TempDir()}
	m.env = []string{"TRELLIS_HOME=" + newHome(t), "GOPROXY=off", "GOFLAGS=-mod=mod", "GOWORK=off"}
	for _, file := range append([]string{"main.go"}, partFiles...) {
		m.write(file, read(file))
	}
	const trellis = "github.com/trellis/trellis"
	m.write("go.sum", read("../go.sum"))
	m.write("go.mod", "module example.com/mine\n\ngo 1.26\n\nrequire "+trellis+" v0.0.0\n")
	m.run(t, "go", "mod", "edit", "-replace", trellis+"="+must(filepath.Abs("..")))
	m.build(t)

	for file, task := range map[string]corpus.Task{"chunks.conll": corpus.Chunk, "arcs.conllu": corpus.Dependency, "trees.mrg": corpus.Constituency} {
		format := map[corpus.Task]corpus.Format{corpus.Chunk: corpus.Columns, corpus.Dependency: corpus.CoNLLU, corpus.Constituency: corpus.Brackets}[task]
		short := slices.DeleteFunc(data.MustFor("toy", task).Train, func(s corpus.Sentence) bool { return len(s.Words) > 8 })
		must(0, cache.Write(filepath.Join(m.dir, file), func(w io.Writer) error { return corpus.Write(w, format, task, short[:40]) }))
	}
	m.write("nested.conll", strings.Repeat(nestedEntities, 20))
	m.write("text.txt", "The University of Lisbon hired Ada .\n")
	return m
}

const nestedEntities = `The O O
University B-ORG O
of I-ORG O
Lisbon I-ORG B-LOC
hired O O
Ada B-PER O
. O O

Ada B-PER O
left O O
Lisbon B-LOC O
. O O

`

func (m module) write(file, content string) {
	must(0, os.WriteFile(filepath.Join(m.dir, file), []byte(content), 0o600))
}

func (m module) edit(t *testing.T, file, from, to string) {
	source := read(filepath.Join(m.dir, file))
	if !strings.Contains(source, from) {
		t.Fatalf("%s lacks %q", file, from)
	}
	m.write(file, strings.Replace(source, from, to, 1))
}

func (m module) build(t *testing.T) { m.run(t, "go", "build", "-ldflags=-s", "-o", "mine", ".") }

func (m module) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = m.dir
	cmd.Env = append(cmd.Environ(), m.env...)
	return cmd
}

func (m module) run(t *testing.T, program string, args ...string) (stdout, stderr string) {
	t.Helper()
	var log strings.Builder
	cmd := m.command(t, program, args...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v: %s", program, args, err, &log)
	}
	return string(out), log.String()
}

// mine runs the user's program on a command line whose words hold no spaces.
func (m module) mine(t *testing.T, line string) (stdout, stderr string) {
	t.Helper()
	return m.run(t, "./mine", strings.Fields(line)...)
}

func (m module) wantRefusal(t *testing.T, want, program, line string) {
	t.Helper()
	said, err := m.command(t, program, strings.Fields(line)...).CombinedOutput()
	if err == nil || !strings.Contains(string(said), want) {
		t.Errorf("%s: %v, and it said %s; want %q", line, err, said, want)
	}
}

// interrupt presses Ctrl-C after a run's first epoch.
func (m module) interrupt(t *testing.T, line string) {
	t.Helper()
	cmd := m.command(t, "./mine", strings.Fields(line)...)
	lines := bufio.NewScanner(must(cmd.StderrPipe()))
	must(0, cmd.Start())
	said := ""
	for lines.Scan() {
		said = lines.Text()
		if strings.Contains(said, "epoch  1 ") {
			must(0, cmd.Process.Signal(os.Interrupt))
		}
	}
	if err := cmd.Wait(); err == nil || !strings.Contains(said, "--resume") {
		t.Fatalf("%s was not interrupted: %v: %s", line, err, said)
	}
}

const (
	small  = " --profile quick --set epochs=40 --set batch=96 --set embedding=16 --set hidden=16"
	chunks = " --train chunks.conll --dev chunks.conll" + small
	arcs   = " --train arcs.conllu --dev arcs.conllu" + small
	trees  = " --train trees.mrg --dev trees.mrg --set characters=none" + small
	nested = " --train nested.conll --dev nested.conll --columns word,ner,chunk" + small
)

func TestPartsFromAnotherModule(t *testing.T) {
	m := newModule(t)
	ours := filepath.Join(t.TempDir(), "trellis")
	must(exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s", "-o", ours, "../cmd/trellis").Output())

	for _, c := range []struct{ name, part, recipe, predicted string }{
		{"encoder-chain", "mingru", "bilstm-crf --set encoder=mingru" + chunks, "B-NP"},
		{"encoder-graph", "mingru", "biaffine --set encoder=mingru" + arcs, "\troot\t"},
		{"encoder-transitions", "mingru", "bilstm-transition --set encoder=mingru" + arcs, "\troot\t"},
		{"encoder-spans", "mingru", "span-crf --set encoder=mingru" + trees, "(NP "},
		{"scorer", "euclidean", "biaffine --set scorer=euclidean" + arcs, "\troot\t"},
		{"loss", "softmax-margin", "window --set loss=softmax-margin" + chunks, "B-NP"},
		{"structure", "nested", "nested-ner" + nested, "1 4 ORG [University of Lisbon]\n3 4 LOC [Lisbon]\n5 6 PER [Ada]\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			train := "train " + c.recipe + " --set rate=0.02 --json --out " + c.name
			m.interrupt(t, train)
			record, log := m.mine(t, train+" --resume")
			var run result.Run
			must(0, json.Unmarshal([]byte(record), &run))
			if !strings.Contains(log, "Resuming") || len(run.Curve) != 40 || run.Dev.Main() < 70 || !strings.Contains(run.Name, c.part) {
				t.Errorf("%s scores %v after %d epochs, and said %s", run.Name, run.Dev, len(run.Curve), log)
			}
			if got, _ := m.mine(t, "predict "+c.name+" text.txt"); !strings.Contains(got, c.predicted) {
				t.Errorf("it predicts %s", got)
			}
			m.wantRefusal(t, `the part "`+c.part+`", which this program lacks`, ours, "predict "+c.name+" text.txt")

			page, _ := m.mine(t, "report "+c.name+" --out report")
			if !strings.Contains(read(filepath.Join(m.dir, strings.TrimSpace(page))), c.part) {
				t.Error("the report does not name the part")
			}
			brief := strings.Replace(c.recipe, "epochs=40", "epochs=2", 1)
			if got, log := m.mine(t, "sweep "+brief+" --grid rate=0,0.02 --jobs 2"); !strings.Contains(got, "best on dev is rate=0.02") || !strings.Contains(log, "[2/2]") {
				t.Errorf("the sweep gave %s, and said %s", got, log)
			}
		})
	}

	t.Run("edits", func(t *testing.T) {
		const recipe = "bilstm --set encoder=mingru" + chunks
		trains := func() bool {
			_, log := m.mine(t, "sweep "+recipe+" --grid rate=0.02")
			return strings.Contains(log, "1 of 1 runs")
		}
		if !trains() {
			t.Fatal("a new recipe was not trained")
		}
		m.interrupt(t, "train "+recipe+" --out unfinished")

		m.edit(t, "mingru.go", "// MinGRU is", "// A new comment.\n// MinGRU is")
		m.edit(t, "euclidean.go", "Square(", "Abs(")
		if trains() {
			t.Error("it trained again before the program was rebuilt")
		}
		m.build(t)
		if trains() {
			t.Error("a comment, or another part's code, made it train again")
		}

		m.edit(t, "mingru.go", "Sigmoid(", "Tanh(")
		m.build(t)
		if !trains() {
			t.Error("the edited part's old model was reloaded")
		}
		m.wantRefusal(t, "other code", "./mine", "train "+recipe+" --out unfinished --resume")
	})
}
