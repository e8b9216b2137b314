// Package batch has other processes train numbered runs: several at a time on this machine, or as Slurm job arrays.
//
// A worker is a command that takes a run's number as its last argument, and leaves its model in the store. It prints
// how far it has come on standard output, through [Reporter], and if it fails, why on the last line of standard error.
package batch

import (
	"fmt"
	"io"
)

// A Run is one piece of work.
type Run struct {
	Number  int // from 1
	Label   string
	Seconds float64 // a guess, which weighs its share of the progress; more than 0
}

// A Reporter is a worker's log. It also tells the process that started the worker how much is done.
type Reporter struct {
	io.Writer           // takes the log
	Progress  io.Writer // takes a whole percentage a line
	percent   int
}

// Watch hears the share of the run that is done.
func (r *Reporter) Watch(done float64) {
	if percent := int(100 * done); percent != r.percent {
		r.percent = percent
		fmt.Fprintln(r.Progress, percent)
	}
}
