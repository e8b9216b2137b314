package batch

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// Slurm trains runs as a job array, whose indices are the runs' numbers. It keeps no record of what it submitted:
// the store knows what is finished, and the queue what is under way.
type Slurm struct {
	Name      string   // of the jobs; the same whenever the numbers mean the same runs
	Worker    []string // the command of each task
	Collector []string // the command that runs once they have all ended, however they did
	Dir       string   // for their output, on a disk that the nodes share
	Options   []string // for sbatch
	Limit     int      // on the tasks that run at once; 0 for none
	Log       io.Writer
}

// Submit submits those of the runs that are not in the queue already, and a job that collects the results.
func (s Slurm) Submit(ctx context.Context, runs []Run) error {
	unlock, err := cache.Lock(filepath.Join(s.Dir, "submit"))
	if err != nil {
		return err
	}
	defer unlock()
	arrays, queued, err := s.queue(ctx)
	if err != nil {
		return err
	}
	var numbers []string
	for _, run := range runs {
		if number := strconv.Itoa(run.Number); !slices.Contains(queued, number) {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) == 0 {
		fmt.Fprintf(s.Log, "Nothing is submitted: the runs that are missing are still in Slurm's queue, as job %s.\n"+
			"Once they have ended, the same command gives the results.\n", strings.Join(arrays, " and "))
		return nil
	}
	indices := strings.Join(numbers, ",")
	if s.Limit > 0 {
		indices += fmt.Sprint("%", s.Limit)
	}
	array, err := s.sbatch(ctx, quote(s.Worker...)+` "$SLURM_ARRAY_TASK_ID" >/dev/null`, "--job-name="+s.Name, "--array="+indices, s.output("run-%a.log"))
	if err != nil {
		return err
	}
	results := filepath.Join(s.Dir, "results.txt")
	collector, err := s.sbatch(ctx, quote(s.Collector...)+" >"+quote(results), "--job-name="+s.Name+"-collect",
		"--dependency=afterany:"+strings.Join(append(arrays, array), ":"), s.output("collect.log"))
	if err != nil {
		return fmt.Errorf("the runs are submitted as job %s, but not the job that collects them, so repeat this command when they end: %w", array, err)
	}
	fmt.Fprintf(s.Log, "Submitted %d runs as job %s, and job %s to collect them. The same command submits whatever is still missing.\n"+
		"The results will be in %s, beside the logs.\n", len(numbers), array, collector, results)
	return nil
}

// queue lists the job arrays of this name that have tasks waiting or running, and those tasks' indices.
func (s Slurm) queue(ctx context.Context) (arrays, indices []string, err error) {
	listing, err := call(exec.CommandContext(ctx, "squeue", "--noheader", "--array", fmt.Sprint("--user=", os.Getuid()), "--name="+s.Name,
		"--states=PENDING,CONFIGURING,RUNNING,SUSPENDED", "--format=%F %K"))
	for line := range strings.Lines(listing) {
		array, index, _ := strings.Cut(strings.TrimSpace(line), " ")
		if indices = append(indices, index); !slices.Contains(arrays, array) {
			arrays = append(arrays, array)
		}
	}
	return arrays, indices, err
}

// sbatch submits a command line, and gives its job's number. With exec, the signal that cancels the job reaches the
// program itself, which saves a checkpoint.
func (s Slurm) sbatch(ctx context.Context, line string, options ...string) (job string, err error) {
	command := exec.CommandContext(ctx, "sbatch", slices.Concat(s.Options, options, []string{"--parsable", "--open-mode=append"})...)
	command.Stdin = strings.NewReader("#!/bin/sh\nexport PJRT_NPROC=\"${SLURM_CPUS_PER_TASK:-1}\"\nexec " + line + "\n")
	said, err := call(command)
	job, _, _ = strings.Cut(said, ";") // The cluster's name may follow.
	return job, err
}

func (s Slurm) output(pattern string) string {
	return "--output=" + filepath.Join(strings.ReplaceAll(s.Dir, "%", "%%"), pattern)
}

func call(command *exec.Cmd) (string, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	said, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("calling Slurm's %s: %s", command.Args[0], strings.TrimSpace(complaints.String()+" ("+err.Error()+")"))
	}
	return strings.TrimSpace(string(said)), nil
}

// quote spells words so that a shell takes each as it is.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
