package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// A cost is what the operating system saw of a process.
type cost struct {
	Start     time.Time
	Seconds   float64
	Megabytes float64 // its largest resident size
}

// meterCommand, as the first argument, makes this program the meter of the command that follows. Linux starts a child's peak
// memory at its parent's, and the benchmark holds corpora and models, so a fresh copy of it starts each measured process.
const meterCommand = "meter"

// meter runs a command, and writes its cost to file descriptor 3.
func meter(ctx context.Context, args []string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	c := cost{Start: time.Now()}
	if err := cmd.Run(); err != nil {
		return err
	}
	c.Seconds = time.Since(c.Start).Seconds()
	c.Megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" { // It counts kibibytes, where macOS counts bytes.
		c.Megabytes *= 1024
	}
	return json.NewEncoder(os.NewFile(3, "cost")).Encode(c)
}

// spend runs a command under the meter. With no output, what it prints is dropped.
func spend(ctx context.Context, output io.Writer, args ...string) (c cost, err error) {
	fmt.Fprintln(os.Stderr, " ", strings.Join(args[:min(5, len(args))], " "))
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	reading, writing, err := os.Pipe()
	if err != nil {
		return c, err
	}
	defer reading.Close()
	defer writing.Close()
	cmd := exec.CommandContext(ctx, self, append([]string{meterCommand}, args...)...)
	var said strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, &said, []*os.File{writing}
	if err := cmd.Run(); err != nil {
		return c, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, said.String())
	}
	err = json.NewDecoder(reading).Decode(&c)
	return c, err
}
