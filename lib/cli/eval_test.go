package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// runAlone runs one command without the root.
func runAlone(cmd *cobra.Command, args ...string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	cmd.SetOut(&out)
	cmd.SetErr(&log)
	cmd.SetArgs(args)
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	err = cmd.Execute()
	return out.String(), log.String(), err
}

func scratchFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEvalPutsScoresAtTheTopLevel(t *testing.T) {
	file := func(content string) string { return scratchFile(t, content) }
	both := file("New B-LOC I-LOC\nYork I-LOC I-LOC\n")
	arcs := func(head string) string {
		return file("1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n2\tb\t_\tX\t_\t_\t" + head + "\tdep\t_\t_\n")
	}
	trees, retagged := file("(S (VP (VB Go)) (. .))\n(NP (NN a))\n"), file("(S (VB Go) (NN .))\n(NP (NN a))\n")
	for _, c := range []struct {
		args []string
		key  string
		want string
	}{
		{[]string{both}, "f1", "100"},
		{[]string{both}, "ill_formed", "1"},
		{[]string{both, "--strict"}, "f1", "0"},
		{[]string{"--task", "pos", file("a DT\nb NN\n"), file("a DT DT\nb NN VB\n")}, "accuracy", "50"},
		{[]string{"--task", "segment", file("我们 喜欢\n"), file("我们 喜 欢\n")}, "recall", "50"},
		{[]string{"--task", "dependency", arcs("1"), arcs("0")}, "las", "50"},
		{[]string{"--task", "dependency", arcs("1"), arcs("0"), "--no-punctuation", "--punctuation", "Y Z"}, "punctuation", `{"tags":["Y","Z"],"removed":0}`},
		{[]string{trees, retagged}, "f1", "100"},
		{[]string{trees, retagged}, "skipped", `[{"sentence":1,"cause":"without punctuation the gold has 1 words and the prediction 2"}]`},
		{[]string{trees, retagged, "--by-gold-tags"}, "f1", "80"},
		{[]string{trees, retagged, "--punctuation", "none"}, "f1", "80"},
		{[]string{file("caf\xe9 B-X\n"), file("café B-X\n"), "--encoding", "latin1", "--pred-encoding", "utf-8"}, "f1", "100"},
		{[]string{file("-\t(A0*)\ngo\t(V*)\n"), file("-\t(A1*)\ngo\t(V*)\n")}, "precision", "0"},
	} {
		out, _, err := runAlone(evalCommand(), append(c.args, "--json")...)
		var got map[string]json.RawMessage
		if err := errors.Join(err, json.Unmarshal([]byte(out), &got)); err != nil || string(got[c.key]) != c.want {
			t.Errorf("%v: want %s %s, got %s, %v", c.args, c.key, c.want, out, err)
		}
	}
}

func TestEvalReadsStandardInputAndNamesItsMode(t *testing.T) {
	in, err := os.Open(scratchFile(t, "New B-LOC I-LOC\n"))
	if err != nil {
		t.Fatal(err)
	}
	original := os.Stdin
	os.Stdin = in
	t.Cleanup(func() { os.Stdin = original; in.Close() })
	out, log, err := runAlone(evalCommand(), "-")
	if err != nil || !strings.HasPrefix(out, "processed 1 tokens") || !strings.Contains(log, "conlleval mode") || !strings.Contains(log, "repaired: 1") {
		t.Errorf("got %q, %q, %v", out, log, err)
	}
}

func TestEvalUsageErrors(t *testing.T) {
	tags, arcs := scratchFile(t, "a DT DT\n"), scratchFile(t, "1 a _ X _ _ 0 root _ _\n")
	for _, args := range [][]string{
		{}, {"a", "b", "c"}, {"-", "-"}, {"--strict", tags}, {"--by-gold-tags", tags}, {"--no-punctuation", "--task", "pos", arcs, arcs},
		{"--task", "dependency", "--punctuation", "X", arcs, arcs},
	} {
		if _, _, err := runAlone(evalCommand(), args...); !errors.As(err, new(usageError)) {
			t.Errorf("%v gave %v", args, err)
		}
	}
}
