package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/trellis/trellis/internal/cache"
)

var requirements = []string{"torch==2.13.0", "pytorch-crf==0.7.2", "torch-struct==0.5", "supar==1.1.4", "numpy==2.4.6", "python-crfsuite==0.9.12"}

// installPeers gives the Python of an environment that has the requirements.
func installPeers(ctx context.Context) (string, error) {
	dir, err := cache.Path("peers")
	if err != nil {
		return "", err
	}
	fmt.Fprintln(os.Stderr, "Checking the peers in", dir, "(some 5 GB the first time)")
	python := filepath.Join(dir, "bin", "python")
	for _, args := range [][]string{{"python3", "-m", "venv", dir}, append([]string{python, "-m", "pip", "install", "--quiet"}, requirements...)} {
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return "", fmt.Errorf("installing the peers: %w", err)
		}
	}
	return python, nil
}

// A cost is what the operating system saw of a process.
type cost struct {
	start     time.Time
	seconds   float64
	megabytes float64 // its largest resident size
}

// execute runs a command that prints one JSON value.
func execute[T any](ctx context.Context, args ...string) (printed T, c cost, err error) {
	var output bytes.Buffer
	if c, err = spend(ctx, &output, args...); err != nil {
		return printed, c, err
	}
	return printed, c, json.Unmarshal(output.Bytes(), &printed)
}

// spend runs a command. With no output, what it prints is dropped.
func spend(ctx context.Context, output io.Writer, args ...string) (c cost, err error) {
	fmt.Fprintln(os.Stderr, " ", filepath.Base(args[0]), strings.Join(args[1:min(3, len(args))], " "))
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	var said strings.Builder
	cmd.Stdout, cmd.Stderr, c.start = output, &said, time.Now()
	if err := cmd.Run(); err != nil {
		return c, fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, said.String())
	}
	c.seconds = time.Since(c.start).Seconds()
	c.megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" { // It counts kibibytes, where macOS counts bytes.
		c.megabytes *= 1024
	}
	return c, nil
}

func peer(script string) string { return filepath.Join("bench", "peers", script) }
