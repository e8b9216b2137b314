//go:build integration

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func needFull(t *testing.T) {
	if os.Getenv("TRELLIS_FULL") != "1" {
		t.Skip("this is slow: make check-full runs it")
	}
}

// shell runs a script in a folder, and gives its stdout.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	stdout, _ := outputs(t, cmd, 0)
	return stdout
}

func TestInstalledAsAModuleItRunsTheManualsProgram(t *testing.T) {
	needFull(t)
	ownStore(t)
	block := func(language string) string { return blocks("../../docs/library.md", language)[0] }
	if lines := strings.Count(block("go"), "\n"); lines > 20 {
		t.Errorf("the program has %d lines", lines)
	}
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "main.go"), []byte(block("go")), 0o600))
	t.Setenv("CLONE", must(filepath.Abs("../..")))
	t.Setenv("GIT_ALLOW_PROTOCOL", "file") // So it can come from nowhere else.
	if got := shell(t, dir, block("sh")); got != block("text") {
		t.Errorf("it printed %s", got)
	}
}

func TestInstalledFromTheArchiveItRunsOutsideAnyClone(t *testing.T) {
	needFull(t)
	ownStore(t)
	dir := t.TempDir()
	t.Setenv("ELSEWHERE", dir)
	shell(t, "../..", `make dist DIST=trellis-test; tar -xzf dist/trellis-test.tar.gz -C "$ELSEWHERE"; rm dist/trellis-test.tar.gz`)
	said := shell(t, dir, `trellis-test/bin/trellis compare --data toy; trellis-test/bin/trellis report; test -s out/report.html; test -s out/results/02-wll-vs-sll.html`)
	licences := string(must(os.ReadFile(filepath.Join(dir, "trellis-test/bin/LICENCES.txt"))))
	if !strings.Contains(said, "bilstm SLL") || !strings.Contains(licences, "==== github.com/gomlx/gomlx ====") {
		t.Errorf("it said %s, or GoMLX's licence is missing", said)
	}
}
