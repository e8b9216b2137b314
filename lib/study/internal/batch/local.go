package batch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Local trains runs on this machine.
type Local struct {
	Worker    []string
	Processes int // at a time
	Threads   int // in each
	Log       io.Writer
}

// Train starts the longest runs first, and gives the failures by their runs' numbers. One does not stop the others.
// When ctx ends, each worker is interrupted once, and so saves a checkpoint.
func (l Local) Train(ctx context.Context, runs []Run) map[int]error {
	display := newDisplay(l.Log, runs)
	var group errgroup.Group
	group.SetLimit(l.Processes)
	for _, run := range slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(b.Seconds, a.Seconds) }) {
		group.Go(func() error {
			if err := l.train(ctx, run, display); ctx.Err() == nil {
				display.end(run, err)
			}
			return nil
		})
	}
	_ = group.Wait() // The failures are with the display.
	display.clear()
	return display.failures
}

func (l Local) train(ctx context.Context, run Run, display *display) error {
	worker := exec.CommandContext(ctx, l.Worker[0], slices.Concat(l.Worker[1:], []string{strconv.Itoa(run.Number)})...)
	worker.Env = append(os.Environ(), fmt.Sprint("PJRT_NPROC=", l.Threads), fmt.Sprint("GOMAXPROCS=", l.Threads))
	// Outside the terminal's group, it does not get a Ctrl-C twice, which would end it without a checkpoint.
	worker.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	worker.Cancel = func() error { return worker.Process.Signal(os.Interrupt) }
	var said strings.Builder
	worker.Stderr = &said
	progress, err := worker.StdoutPipe()
	if err != nil {
		return err
	}
	if err := worker.Start(); err != nil {
		return err
	}
	display.advance(run, 0)
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if percent, err := strconv.Atoi(lines.Text()); err == nil {
			display.advance(run, float64(percent)/100)
		}
	}
	switch err := worker.Wait(); {
	case err == nil:
		return nil
	case worker.ProcessState.ExitCode() == 1:
		log := strings.TrimSpace(said.String())
		return errors.New(strings.TrimPrefix(log[strings.LastIndex(log, "\n")+1:], "trellis: "))
	default:
		return fmt.Errorf("its process ended abruptly (%w): if memory ran out, lower --jobs; with --jobs 1 its whole log shows", err)
	}
}
