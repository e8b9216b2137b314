package batch

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sbatch runs each task of a job at once, and numbers the jobs from 11. As Slurm does, it refuses an index of
// MaxArraySize or more, and a job beyond the user's limit.
const sbatch = `script=$(cat)
echo "$@" >>"$0.log"
job=$((10 + $(wc -l <"$0.log")))
[ $job -le "${LAST_JOB:-99}" ] || { echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }
indices=$(echo "$@" | sed -n 's/.*--array=\([0-9,]*\).*/\1/p' | tr , ' ')
for index in ${indices:-0}; do
	[ $index -lt $MAX_ARRAY_SIZE ] || { echo "sbatch: error: Invalid job array specification" >&2; exit 1; }
	SLURM_ARRAY_TASK_ID=$index sh -c "$script" >&2 || exit
done
echo "$job;cluster"`

// standIn puts Slurm's commands on the PATH, with that MaxArraySize and those lines in the queue.
// It gives a Slurm whose workers write their numbers in the file "trained", in the working folder as "sbatch.log" is.
func standIn(t *testing.T, maxArraySize, queue string) Slurm {
	tools := t.TempDir()
	t.Chdir(tools)
	for name, script := range map[string]string{
		"squeue":   `printf "$QUEUE"`,
		"scontrol": `printf 'MaxArraySize            = %s\nSchedulerParameters     = %s\n' $MAX_ARRAY_SIZE "${PARAMETERS:-(null)}"`,
		"sbatch":   sbatch,
	} {
		if err := os.WriteFile(name, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", tools+":"+os.Getenv("PATH"))
	t.Setenv("MAX_ARRAY_SIZE", maxArraySize)
	t.Setenv("QUEUE", queue)
	return Slurm{Name: "owls", Worker: shell(`printf "$1 " >>trained`), Collector: []string{"true"}, Dir: filepath.Join(tools, "it's here"), Log: io.Discard}
}

func wantInFile(t *testing.T, path string, parts ...string) {
	t.Helper()
	content, _ := os.ReadFile(path)
	for _, part := range parts {
		if !strings.Contains("\n"+string(content)+"\n", part) {
			t.Errorf("%s has no %q in:\n%s", path, part, content)
		}
	}
}

func TestWordsReachAJobAsTheyAre(t *testing.T) {
	slurm := standIn(t, "1001", "7 2 owls")
	const word = `it's "$HOME" *; x`
	slurm.Collector = []string{"printf", "%s", word}
	slurm.Limit = 5
	if err := slurm.Submit(t.Context(), numbered(3)); err != nil {
		t.Fatal(err)
	}
	wantInFile(t, filepath.Join(slurm.Dir, "results.txt"), "\n"+word+"\n")
	wantInFile(t, "sbatch.log", "--array=1,3%5 ", "afterany:7:11 ")
}

func TestRunsBeyondTheHighestIndexGoInFurtherArrays(t *testing.T) {
	slurm := standIn(t, "4", `5 1 owls+4\n6 2 elks\n7 N/A owls-collect\n8 3 owls2\n`)
	slurm.Limit = 2
	if err := slurm.Submit(t.Context(), numbered(9)); err != nil {
		t.Fatal(err)
	}
	wantInFile(t, "trained", "\n1 2 3 4 6 7 8 9 \n")
	wantInFile(t, "sbatch.log", "owls+4 --array=0,2,3%2 ", "run-4+%a.log --dependency=afterany:11 ", "run-8+%a.log --dependency=afterany:12 ", "afterany:5:11:12:13 ")
}

func TestAnArrayHasNoMoreTasksThanTheSchedulerAllows(t *testing.T) {
	slurm := standIn(t, "100001", "")
	t.Setenv("PARAMETERS", "bf_continue,max_array_tasks=2,defer")
	if err := slurm.Submit(t.Context(), numbered(4)); err != nil {
		t.Fatal(err)
	}
	wantInFile(t, "sbatch.log", "owls+2 --array=0,1 ", "run-2+%a.log --parsable")
}

func TestARefusalSaysWhatWasSubmitted(t *testing.T) {
	for size, want := range map[string]string{"2": "only some of the runs are submitted, as job 11, so repeat", "0": "allows no job arrays"} {
		slurm := standIn(t, size, "")
		t.Setenv("LAST_JOB", "11")
		if err := slurm.Submit(t.Context(), numbered(3)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with MaxArraySize=%s: %v", size, err)
		}
	}
}
