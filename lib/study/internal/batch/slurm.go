package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// Slurm trains runs as job arrays. It keeps no record of what it submitted: the store knows what is finished,
// and the queue what is under way.
//
// A task's index is its run's number, up to the highest index that the cluster allows. Higher numbers go in further arrays,
// whose names end in what must be added to an index, as in "+1000".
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
	earlier, queued, err := s.queue(ctx)
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return queued[run.Number] })
	if len(runs) == 0 {
		fmt.Fprintf(s.Log, "Nothing is submitted: the runs that are missing are still in Slurm's queue, as job %s.\n"+
			"Once they have ended, the same command gives the results.\n", strings.Join(earlier, " and "))
		return nil
	}
	arrays, err := s.submitArrays(ctx, runs)
	jobs := strings.Join(arrays, " and ")
	if err != nil && arrays != nil {
		return fmt.Errorf("only some of the runs are submitted, as job %s, so repeat this command when they end: %w", jobs, err)
	} else if err != nil {
		return err
	}
	results := filepath.Join(s.Dir, "results.txt")
	collector, err := s.sbatch(ctx, Quote(s.Collector...)+" >"+Quote(results), "--job-name="+s.Name+"-collect",
		"--dependency=afterany:"+strings.Join(append(earlier, arrays...), ":"), s.output("collect.log"))
	if err != nil {
		return fmt.Errorf("the runs are submitted as job %s, but not the job that collects them, so repeat this command when they end: %w", jobs, err)
	}
	fmt.Fprintf(s.Log, "Submitted %d runs as job %s, and job %s to collect them. The same command submits whatever is still missing.\n"+
		"The results will be in %s, beside the logs.\n", len(runs), jobs, collector, results)
	return nil
}

// submitArrays gives the jobs that it has submitted, even if it then fails.
func (s Slurm) submitArrays(ctx context.Context, runs []Run) (jobs []string, err error) {
	size := arraySize(ctx)
	if size == 0 {
		return nil, errors.New("this cluster allows no job arrays, as its MaxArraySize is 0: run the command without --slurm, inside one job")
	}
	indices := map[int][]string{} // by what is added to them
	for _, run := range runs {
		index := run.Number % size
		indices[run.Number-index] = append(indices[run.Number-index], strconv.Itoa(index))
	}
	for _, offset := range slices.Sorted(maps.Keys(indices)) {
		name, log := s.Name, "run-%a.log"
		if offset > 0 {
			name = fmt.Sprintf("%s+%d", s.Name, offset)
			log = fmt.Sprintf("run-%d+%%a.log", offset)
		}
		array := "--array=" + strings.Join(indices[offset], ",")
		if s.Limit > 0 {
			array += fmt.Sprint("%", s.Limit)
		}
		options := []string{"--job-name=" + name, array, s.output(log)}
		if s.Limit > 0 && jobs != nil { // Slurm's limit holds within one array.
			options = append(options, "--dependency=afterany:"+jobs[len(jobs)-1])
		}
		job, err := s.sbatch(ctx, fmt.Sprintf(`%s "$((%d + SLURM_ARRAY_TASK_ID))" >/dev/null`, Quote(s.Worker...), offset), options...)
		if err != nil {
			return jobs, err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// arrayLimit matches the settings that bound an array: its indices are below MaxArraySize, and it has at most max_array_tasks.
var arrayLimit = regexp.MustCompile(`\b(?:MaxArraySize *= *|max_array_tasks=)(\d+)`)

// arraySize is how many indices, from 0, one array is given. It is at most 1000, which Slurm allows by default.
func arraySize(ctx context.Context) int {
	config, _ := call(exec.CommandContext(ctx, "scontrol", "show", "config")) // A cluster may hide it.
	size := 1000
	for _, found := range arrayLimit.FindAllStringSubmatch(config, -1) {
		if limit, err := strconv.Atoi(found[1]); err == nil {
			size = min(size, limit)
		}
	}
	return size
}

// queue lists the job arrays of this name that have tasks waiting or running, and the numbers of those tasks' runs.
func (s Slurm) queue(ctx context.Context) (arrays []string, numbers map[int]bool, err error) {
	listing, err := call(exec.CommandContext(ctx, "squeue", "--noheader", "--array", fmt.Sprint("--user=", os.Getuid()),
		"--states=PENDING,CONFIGURING,RUNNING,SUSPENDED", "--format=%F %K %j"))
	task := regexp.MustCompile(`(?m)^(\d+) (\d+) ` + regexp.QuoteMeta(s.Name) + `(?:\+(\d+))?$`)
	numbers = map[int]bool{}
	for _, found := range task.FindAllStringSubmatch(listing, -1) {
		index, _ := strconv.Atoi(found[2])
		offset, _ := strconv.Atoi(found[3]) // 0 if there is none
		numbers[offset+index] = true
		if !slices.Contains(arrays, found[1]) {
			arrays = append(arrays, found[1])
		}
	}
	return arrays, numbers, err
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

// Quote spells words so that a shell takes each as it is.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
