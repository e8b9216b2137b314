//go:build integration

package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/serve"
)

const howTo = "../../docs/how-to.md"

// exportedFiles makes a folder with the files that the how-to supposes its reader to have, and puts trellis on the PATH.
func exportedFiles(t *testing.T) string {
	dir := t.TempDir()
	toy := data.MustFor("toy", corpus.NER)
	mira := corpus.Sentence{Words: strings.Fields("Mira left New York ."), Entities: []corpus.Span{{End: 1, Label: "PER"}, {Start: 2, End: 4, Label: "LOC"}}}
	for name, sentences := range map[string][]corpus.Sentence{"export.jsonl": append([]corpus.Sentence{mira, mira, mira}, toy.Train[:40]...), "test.jsonl": toy.Test[:10]} {
		must(0, cache.Write(filepath.Join(dir, name), func(w io.Writer) error { return corpus.Write(w, corpus.Doccano, corpus.NER, sentences) }))
	}
	must(0, cache.WriteBytes(filepath.Join(dir, "documents", "letter.txt"), []byte("Dear Zoë,\n\nMira left New York. She sang.\n")))
	must(0, os.Symlink(must(os.Executable()), filepath.Join(dir, "trellis")))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv(asProgram, "1")
	return dir
}

func TestTheManualsHowToLeadsToAModelThatPythonCalls(t *testing.T) {
	dir := exportedFiles(t)
	lines := strings.Split(strings.TrimSpace(strings.Join(blocks(howTo, "sh"), "")), "\n")
	for _, line := range lines[:len(lines)-1] {
		line = regexp.MustCompile(`^trellis train (linear|--from).*`).ReplaceAllString(line, "$0 --set steps=30")
		line = strings.ReplaceAll(line, "corrected.jsonl", "next.jsonl") // Nobody is here to correct it.
		shell(t, dir, regexp.MustCompile(`^trellis train bilstm.*`).ReplaceAllString(line, "$0 --profile quick --set epochs=1 --set hidden=8"))
	}
	for name, want := range map[string]string{"found.jsonl": `"start":21,"end":29,"text":"New York","label":"LOC"`, "errors.html": "test.jsonl:"} {
		if got := string(must(os.ReadFile(filepath.Join(dir, name)))); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %.500s", name, want, got)
		}
	}

	server := program(t, append(strings.Fields(lines[len(lines)-1])[1:], "--address", "127.0.0.1:0")...)
	server.Dir = dir
	server.Stderr = os.Stderr
	stdout := must(server.StdoutPipe())
	must(0, server.Start())
	address := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
	examples := blocks("../../docs/documents.md", "python")
	if len(examples) != 2 || !strings.Contains(examples[1], "http://"+serve.DefaultAddress) {
		t.Fatal("the manual should have an example with a pipe, and then one with the default address")
	}
	for _, example := range examples {
		python := exec.CommandContext(t.Context(), "python3", "-c", strings.ReplaceAll(example, "http://"+serve.DefaultAddress, address))
		python.Dir = dir
		python.Env = append(os.Environ(), "no_proxy=*", "PYTHONUTF8=1")
		if got, _ := outputs(t, python, 0); !strings.Contains(got, "LOC New York\n") {
			t.Errorf("%s printed %q", example, got)
		}
	}
	must(0, server.Process.Signal(os.Interrupt))
	if err := server.Wait(); err != nil {
		t.Errorf("after Ctrl-C the server ended with %v", err)
	}
}
