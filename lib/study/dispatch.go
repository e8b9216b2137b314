package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/store"
	"github.com/trellis/trellis/lib/study/internal/batch"
	"github.com/trellis/trellis/lib/xla"
)

// A Dispatch says where a Runner's runs are trained. With the zero value they are trained in this process, one by one.
//
// Other processes repeat this one's command line, and so number the same runs alike. They meet in the store.
type Dispatch struct {
	Worker    []string // the command that sets Only to one more argument
	Collector []string // the command that sets Stored

	Jobs   int      // runs at a time; 0 chooses by the machine, or leaves it to Slurm
	Slurm  bool     // submit the runs, and do not wait for them
	Sbatch []string // options for that

	Only   int  // train just the run with this number, from 1
	Stored bool // train nothing, and give what the store has
}

// ErrDispatched is what a Runner returns in the place of results when they are another process's to give:
// it has submitted its runs to Slurm, or trained only one of them.
var ErrDispatched = errors.New("another process gives the results")

// perform trains what the store lacks of the tasks, and hands each one's runs to done, or why it has none.
func (r *Runner) perform(ctx context.Context, tasks []task, done func(t task, runs []result.Run, err error) error) error {
	number(tasks)
	if r.Only != 0 {
		return r.work(ctx, tasks)
	}
	lacking, total, err := r.survey(ctx, tasks)
	if err != nil {
		return err
	}
	failures, err := r.dispatch(ctx, tasks, lacking, total)
	if err != nil {
		return err
	}
	for _, t := range tasks {
		if t.skipped {
			continue
		}
		var runs []result.Run
		var err error
		for seed := range t.seeds {
			err = cmp.Or(err, failures[t.first+seed])
		}
		if err == nil && ctx.Err() == nil {
			runs, err = r.measure(ctx, t)
		}
		if ctx.Err() != nil {
			return errors.New("interrupted: the store keeps what was trained, and the same command goes on")
		}
		if err := done(t, runs, err); err != nil {
			return err
		}
	}
	return nil
}

// number numbers the runs from 1. Tasks that only decode one model in several ways have the same runs.
func number(tasks []task) {
	next := 1
	for i := range tasks {
		if twin := slices.IndexFunc(tasks[:i], tasks[i].trainsLike); twin >= 0 {
			tasks[i].first = tasks[twin].first
			continue
		}
		tasks[i].first = next
		next += tasks[i].seeds
	}
}

// survey lists the runs that the store lacks, of so many in all.
func (r *Runner) survey(ctx context.Context, tasks []task) (lacking []batch.Run, total int, err error) {
	surveyed := map[int]bool{} // by the number of the first run
	for _, t := range tasks {
		if t.skipped || surveyed[t.first] {
			continue
		}
		surveyed[t.first] = true
		seeds, err := r.lackingSeeds(ctx, t)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", t, err)
		}
		guess := model.Pick(r.Profile, time.Minute, 5*time.Minute, time.Hour).Seconds()
		if t.column.Task == corpus.Dependency || t.column.Task == corpus.Constituency {
			guess *= 2
		}
		for _, seed := range seeds {
			lacking = append(lacking, batch.Run{Number: t.first + seed - 1, Label: fmt.Sprintf("%s, seed %d", t, seed), Seconds: cmp.Or(t.seconds, guess)})
		}
		total += t.seeds
	}
	return lacking, total, nil
}

var errNotStored = errors.New("the store lacks it")

// dispatch has other processes train the runs, if that is asked for or is faster. It gives the failures by number.
func (r *Runner) dispatch(ctx context.Context, tasks []task, lacking []batch.Run, total int) (map[int]error, error) {
	failures, seconds, longest := map[int]error{}, 0.0, 0.0
	for _, run := range lacking {
		failures[run.Number], seconds, longest = errNotStored, seconds+run.Seconds, max(longest, run.Seconds)
	}
	if r.Stored {
		return failures, nil
	}
	if len(lacking) == 0 {
		fmt.Fprintf(r.Log, "0 of %d runs need training.\n", total)
		return nil, nil
	}
	if r.Slurm {
		fmt.Fprintf(r.Log, "%d of %d runs need training, for perhaps %.0f minutes in all.\n", len(lacking), total, seconds/60)
		return nil, cmp.Or(r.submit(ctx, tasks, lacking), ErrDispatched)
	}
	device, err := xla.Chosen()
	if err != nil {
		return nil, err
	}
	processes, threads := r.share(len(lacking), machine.Cores(), machine.Memory(), device)
	fmt.Fprintf(r.Log, "%d of %d runs need training, %d at a time, for perhaps %.0f minutes. Ctrl-C stops, and the same command goes on.\n",
		len(lacking), total, processes, max(seconds/float64(processes), longest)/60)
	if processes == 1 {
		return nil, nil
	}
	return batch.Local{Worker: r.Worker, Processes: processes, Threads: threads, Log: r.Log}.Train(ctx, lacking), nil
}

// memoryARun is set aside for each process when their number is not given.
const memoryARun = 2 << 30

// share divides a machine between runs. A network's step is too small to keep several cores busy, so each core gets
// a run of its own while there are enough runs. A GPU is not shared, and whoever sets PJRT_NPROC has chosen for themselves.
func (d Dispatch) share(runs, cores int, memory uint64, device string) (processes, threads int) {
	chosen := os.Getenv("PJRT_NPROC") != ""
	switch {
	case d.Worker == nil, d.Jobs == 0 && (chosen || device != "cpu"):
		processes = 1
	case d.Jobs == 0:
		processes = max(1, min(runs, cores, int(memory/memoryARun)))
	default:
		processes = min(runs, d.Jobs)
	}
	if chosen {
		return processes, machine.Threads()
	}
	return processes, max(1, cores/processes)
}

func (r *Runner) submit(ctx context.Context, tasks []task, lacking []batch.Run) error {
	hash := sha256.New()
	fmt.Fprintln(hash, r.Profile, trellis.Fingerprint())
	for _, t := range tasks {
		if fmt.Fprintln(hash, t.Key, t.column.Folder, t.seeds); t.given != nil {
			fmt.Fprintln(hash, t.given.settings, t.given.corpus.Hash())
		}
	}
	name := fmt.Sprintf("trellis-%.5x", hash.Sum(nil))
	dir, err := cache.Path("slurm", name)
	if err != nil {
		return err
	}
	return batch.Slurm{Name: name, Worker: r.Worker, Collector: r.Collector, Dir: dir, Options: r.Sbatch, Limit: r.Jobs, Log: r.Log}.Submit(ctx, lacking)
}

// work trains the run with the number Only, as a worker of package batch.
func (r *Runner) work(ctx context.Context, tasks []task) error {
	i := slices.IndexFunc(tasks, func(t task) bool { return t.first <= r.Only && r.Only < t.first+t.seeds })
	if i < 0 {
		return fmt.Errorf("there is no run %d", r.Only)
	}
	in, err := r.prepare(ctx, tasks[i])
	if err != nil {
		return err
	}
	recipe, err := r.recipe(tasks[i].preset, r.Only-tasks[i].first+1, in.settings)
	if err != nil {
		return err
	}
	_, err = store.Obtain(ctx, recipe, in.corpus, &batch.Reporter{Writer: r.Log, Progress: os.Stdout})
	return cmp.Or(err, ErrDispatched)
}
