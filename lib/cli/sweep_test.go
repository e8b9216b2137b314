package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/study"
)

// ownStore gives the programs that a test starts an empty store, and this machine's plugin and chart library.
func ownStore(t *testing.T) {
	home := filepath.Join(t.TempDir(), "my cache")
	must(0, os.Mkdir(home, 0o700))
	for _, name := range []string{"xla", "assets"} {
		must(0, os.Symlink(must(cache.Path(name)), filepath.Join(home, name)))
	}
	t.Setenv("TRELLIS_HOME", home)
}

// outputs runs a program, which must end with that status.
func outputs(t *testing.T, cmd *exec.Cmd, status int) (stdout, stderr string) {
	t.Helper()
	var out, log strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v: %s", cmd.Args[1:], err, &log)
	}
	return out.String(), log.String()
}

func TestASweepInConcurrentProcessesChoosesByDevAndOutlivesAFailure(t *testing.T) {
	ownStore(t)
	toy, out := data.Must("toy"), t.TempDir()
	args := []string{
		"sweep", "window", "--train", toyFile(t, toy.Train[:100]), "--dev", toyFile(t, toy.Dev), "--test", toyFile(t, toy.Test), "--out", out, "--json", "--jobs", "2",
		"--set", "epochs=2", "--set", "hidden=8", "--set", "batch=96", "--grid", "rate=0,1e38,0.05", "--grid", "loss=wll",
	}
	stdout, stderr := outputs(t, program(t, args...), 0)
	sweep := decode[study.Sweep](t, stdout)
	var order []string
	for _, p := range sweep.Points {
		order = append(order, p.Settings[0])
	}
	if !slices.Equal(order, []string{"rate=0.05", "rate=0", "rate=1e38"}) || !strings.Contains(sweep.Points[2].Error, "diverged") || sweep.Test.Mean < 30 {
		t.Errorf("got %s", stdout)
	}
	if !strings.Contains(stderr, "3 of 3 runs need training, 2 at a time") || !strings.Contains(stderr, "[3/3]") || strings.Contains(stderr, "epoch") {
		t.Errorf("it said %s", stderr)
	}
	if page := string(must(os.ReadFile(filepath.Join(out, "index.html")))); !strings.Contains(page, "The best on dev is rate=0.05") {
		t.Error("the page does not name the choice")
	}

	stdout, stderr = outputs(t, program(t, append(args, "--stored")...), 0)
	if stored := decode[study.Sweep](t, stdout); stored.Points[0].Dev.Mean != sweep.Points[0].Dev.Mean || !stored.Points[2].Unfinished || stored.Test.Scores != nil || strings.Contains(stderr, "rain") {
		t.Errorf("from the store alone it gave %s, and said %s", stdout, stderr)
	}
}

func TestSweepAndTableRefuseWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"sweep window --data toy --grid hiden=1,2":                 "no setting",
		"sweep window --data toy --grid hidden":                    "key=a,b",
		"sweep window --data toy --grid hidden=1,x":                "whole number",
		"sweep window --data toy --grid hidden=1,1":                "twice",
		"sweep window --data toy --grid hidden=1,2 --set hidden=3": "twice",
		"sweep window --data toy --grid features=caps,pos;capz":    `no "capz"`,
		"sweep window --data toy --seeds 0":                        "at least 1",
		"sweep window --train -":                                   "standard input",
		"table ner --run --jobs -1":                                "at least 1",
		"table ner --jobs 2":                                       "--run",
		"table ner --sbatch=--time=1":                              "--slurm",
	} {
		var stdout, stderr strings.Builder
		if status := execute(t.Context(), strings.Fields(args), &stdout, &stderr); status != 2 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%s: status %d, %q; want %q", args, status, &stderr, want)
		}
	}
}
