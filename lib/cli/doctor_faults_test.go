package cli

import (
	"bufio"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

func wantLastLine(t *testing.T, stderr string, wants ...string) {
	t.Helper()
	_, last, _ := strings.Cut(stderr, "trellis: ")
	for _, want := range wants {
		if !strings.Contains(last, want) || strings.Count(last, "\n") != 1 {
			t.Errorf("no one line with %q ends %s", want, stderr)
		}
	}
}

func TestKillsAFullDiskAndARivalLeaveTheWeightsOfAnUnbrokenRun(t *testing.T) {
	args := func(dir string) []string {
		return strings.Fields("train window --data toy --set epochs=20 --set hidden=8 --set embedding=4 --set patience=0 --resume --out " + dir)
	}
	t.Chdir(t.TempDir())
	succeed(t, args("whole")...)

	// An epoch's line comes just before its checkpoint, so these kills fall before, in and after the writing of one.
	rng, kills := rand.New(rand.NewPCG(1, 0)), []int{0, 2, 1}
	if os.Getenv("TRELLIS_FULL") == "1" {
		kills = append(kills, 1, 2, 1, 2, 1, 2)
	}
	for _, epochs := range kills {
		cmd := program(t, args("broken")...)
		lines := bufio.NewScanner(must(cmd.StderrPipe()))
		must(0, cmd.Start())
		for lines.Scan() {
			if epochs -= strings.Count(lines.Text(), "  epoch "); epochs == 0 {
				break
			}
		}
		time.Sleep(time.Duration(rng.IntN(2000)) * time.Microsecond)
		must(0, cmd.Process.Kill())
		_ = cmd.Wait() // It was killed.
	}

	checkpoint := must(os.ReadFile("broken/checkpoint.zip"))
	_, stderr := outputs(t, onFullDisk(program(t, args("broken")...)), 1)
	if wantLastLine(t, stderr, "no room for broken/checkpoint.zip", "free some space"); !reflect.DeepEqual(must(os.ReadFile("broken/checkpoint.zip")), checkpoint) {
		t.Error("the last checkpoint was lost")
	}

	var rivalSaid strings.Builder
	rival := program(t, args("broken")...)
	rival.Stderr = &rivalSaid
	must(0, rival.Start())
	_, stderr = outputs(t, program(t, args("broken")...), 0)
	must(0, rival.Wait())
	if both := stderr + rivalSaid.String(); strings.Count(both, "Resuming") != 1 || strings.Count(both, "reloaded") != 1 {
		t.Errorf("two processes on one folder said %s", both)
	}
	state := func(dir string) train.State { return must(must(store.Open(dir)).State()) }
	if files := must(filepath.Glob("broken/*")); !reflect.DeepEqual(state("whole"), state("broken")) || len(files) != 3 {
		t.Errorf("the weights differ, or %v are more than a model, its record and the lock", files)
	}
}

func TestAMissingOrDamagedPluginNamesTheCure(t *testing.T) {
	plugin, cut := filepath.Join(t.TempDir(), "plugin.so"), filepath.Join(t.TempDir(), "cut.so")
	must(0, os.WriteFile(plugin, []byte("not a library"), 0o600))
	must(0, os.WriteFile(cut, must(os.ReadFile(must(xla.Open()).Plugin))[:1<<20], 0o600))
	for _, backend := range []string{"", "xla:" + plugin, "xla:" + cut} {
		cmd := program(t, "train", "window", "--data", "toy", "--out", t.TempDir())
		cmd.Env = append(cmd.Env, "TRELLIS_HOME="+t.TempDir(), "GOMLX_BACKEND="+backend)
		_, stderr := outputs(t, cmd, 1)
		wantLastLine(t, stderr, "plugin", "run 'trellis setup'")
	}
}

func TestOverwritingOnAFullDiskKeepsTheOldRun(t *testing.T) {
	dir := t.TempDir()
	args := strings.Fields("train window --data toy --set hidden=8 --set embedding=4 --overwrite --out " + dir)
	succeed(t, append(args, "--set", "epochs=1")...)
	saved := func() string {
		return string(must(os.ReadFile(filepath.Join(dir, "model.zip")))) + string(must(os.ReadFile(filepath.Join(dir, "result.json"))))
	}
	before := saved()
	for epochs, file := range map[string]string{"epochs=1": "model.zip", "epochs=2": "checkpoint.zip"} {
		_, stderr := outputs(t, onFullDisk(program(t, append(args, "--set", epochs)...)), 1)
		wantLastLine(t, stderr, "no room for "+filepath.Join(dir, file))
		if saved() != before {
			t.Errorf("the old run was lost when %s could not be written", file)
		}
	}
}

// onFullDisk lets a command write no file of over 2 kB.
func onFullDisk(cmd *exec.Cmd) *exec.Cmd {
	cmd.Path = must(exec.LookPath("sh"))
	cmd.Args = append([]string{"sh", "-c", `ulimit -f 4; exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}
