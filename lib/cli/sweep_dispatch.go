package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/study"
)

// dispatchFlags adds the flags that say where the runs of a table or a sweep are trained.
func dispatchFlags(cmd *cobra.Command, d *study.Dispatch) {
	flags := cmd.Flags()
	flags.IntVarP(&d.Jobs, "jobs", "j", 0, "train `n` runs at a time (default: one a core; one in all on a GPU, or if PJRT_NPROC is set)")
	flags.BoolVar(&d.Slurm, "slurm", false, "submit the missing runs as a Slurm job array, with a job that collects the results")
	flags.StringArrayVar(&d.Sbatch, "sbatch", nil, "with --slurm, an `option` for sbatch, as in --sbatch=--time=2:00:00; may be repeated")
	flags.BoolVar(&d.Stored, "stored", false, "train nothing, and show what your store has so far")
	flags.IntVar(&d.Only, "worker", 0, "train only the run with this number")
	cobra.CheckErr(flags.MarkHidden("worker"))
}

// completeDispatch checks those flags, and has other processes repeat this one's command line.
func completeDispatch(d *study.Dispatch) error {
	switch {
	case d.Jobs < 0:
		return usageError{errors.New("--jobs must be at least 1")}
	case d.Sbatch != nil && !d.Slurm:
		return usageError{errors.New("--sbatch needs --slurm")}
	}
	program, err := os.Executable()
	if d.Slurm && !d.Stored && isTemporary(program) {
		return errors.New("'go run' deletes this program before Slurm can start it: build it with 'go build', and run that")
	}
	d.Worker = slices.Concat([]string{program}, os.Args[1:], []string{"--worker"})
	d.Collector = slices.Concat([]string{program}, os.Args[1:], []string{"--stored"})
	return err
}

// isTemporary reports whether "go run" built a program, in its work folder or in its cache.
func isTemporary(program string) bool {
	return goRunPath.MatchString(filepath.ToSlash(program))
}

var goRunPath = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`)

func unlessDispatched(err error) error {
	if errors.Is(err, study.ErrDispatched) {
		return nil
	}
	return err
}
