// Command check-gpu tests and times Trellis on a GPU, in one run that needs no Go and no network.
// "make gpu-kit" packs it into a folder, with its data and with what the CPU computes. docs/gpu.md describes the run.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"time"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/xla"
)

// timeLimit leaves a minute of the ten for a compilation that is under way.
const timeLimit = 9 * time.Minute

// A check is one run of the program.
type check struct {
	record
	kit, python, recordPath string
	scratch                 string
}

// A record is what a check found. A part that is missing from it is named in Failures.
type record struct {
	Version    int          `json:"gpu_check_version"`
	Commit     string       `json:"commit"`
	Started    time.Time    `json:"started"`
	Seconds    float64      `json:"seconds"`
	Hardware   string       `json:"hardware"`
	Card       xla.Card     `json:"card"`
	Device     string       `json:"device"` // "cpu" if that stood in for the card
	Plugin     string       `json:"plugin"`
	Tiny       bool         `json:"tiny"`
	Agreements []agreement  `json:"agreements"`
	Repeats    []repetition `json:"repeats"`
	Races      []race       `json:"races"`
	Failures   []string     `json:"failures"`
	Passed     bool         `json:"passed"`
}

func main() {
	self, _ := os.Executable() // Without it, the kit is the working folder.
	c := &check{record: record{Version: 1, Commit: trellis.Commit(), Started: time.Now().UTC(), Hardware: machine.Describe()}}
	pack := flag.Bool("pack", false, "fill the kit's folder, on a machine that has the CPU plugin and the corpora")
	cuda := flag.Bool("cuda", true, "with -pack: add the CUDA 12 plugin and NVIDIA's libraries, some 5 GB")
	flag.StringVar(&c.kit, "kit", filepath.Dir(self), "the kit's folder")
	flag.StringVar(&c.python, "python", "python3", "a Python that has PyTorch")
	flag.StringVar(&c.recordPath, "record", "gpu.json", "the file to write")
	flag.BoolVar(&c.Tiny, "tiny", false, "time tiny models, to try the program out")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if c.scratch, err = os.MkdirTemp("", "trellis-check-gpu"); err == nil {
		if *pack {
			err = c.pack(ctx, *cuda)
		} else {
			err = c.run(ctx)
		}
		err = errors.Join(err, os.RemoveAll(c.scratch))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "check-gpu:", err)
		os.Exit(1)
	}
}

// A part of the check adds to the record.
type part struct {
	name string
	run  func(ctx context.Context) error
}

// run goes on after a part that fails, and writes the record after each.
func (c *check) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errors.New("the time is up"))
	defer cancel()
	if err := c.openGPU(ctx); err != nil {
		return err
	}
	fmt.Printf("Checking %s on %s\n", c.Commit, c.Card.Name)
	parts := c.parts()
	for i, p := range parts {
		if err := context.Cause(ctx); err != nil {
			c.fail(p, err)
		} else if err := p.run(ctx); err != nil {
			c.fail(p, err)
		}
		c.Seconds = time.Since(c.Started).Seconds()
		c.Passed = i == len(parts)-1 && c.Failures == nil
		if err := writeJSON(c.recordPath, c.record); err != nil {
			return err
		}
	}
	fmt.Printf("The record is in %s.\n", c.recordPath)
	if !c.Passed {
		return fmt.Errorf("%d of %d parts failed", len(c.Failures), len(parts))
	}
	return nil
}

func (c *check) fail(p part, err error) {
	c.Failures = append(c.Failures, fmt.Sprintf("%s: %v", p.name, err))
	fmt.Printf("FAILED %s: %v\n", p.name, err)
}

// parts puts PyTorch before our large models, as XLA keeps the card's memory once it has taken it.
func (c *check) parts() (parts []part) {
	for _, t := range trials {
		parts = append(parts, part{t.preset + " against the CPU", func(ctx context.Context) error { return c.agree(ctx, t) }})
	}
	for _, t := range trials {
		if t.repeat {
			parts = append(parts, part{t.preset + " repeated", func(ctx context.Context) error { return c.repeat(ctx, t) }})
		}
	}
	c.Races = races(c.Tiny)
	for i, r := range c.Races {
		parts = append(parts, part{r.Preset + " in PyTorch", func(ctx context.Context) error { return c.timePeer(ctx, &c.Races[i]) }})
	}
	for i, r := range c.Races {
		parts = append(parts, part{r.Preset + " timed", func(ctx context.Context) error { return c.timeOurs(ctx, &c.Races[i]) }})
	}
	return parts
}

func (c *check) openGPU(ctx context.Context) error {
	if os.Getenv("GOMLX_BACKEND") == "" && os.Getenv("TRELLIS_KERNELS") != xla.AsGPU {
		if err := os.Setenv("GOMLX_BACKEND", "xla:"+c.findPlugin(ctx)); err != nil {
			return err
		}
	}
	device, err := xla.Open()
	if err != nil {
		return err
	}
	if xla.GPU() == nil {
		return errors.New("GOMLX_BACKEND chooses the CPU: unset it, or set TRELLIS_KERNELS=gpu to let the CPU stand in")
	}
	c.Card = *xla.GPU()
	c.Device = device.Name
	c.Plugin = filepath.Join(filepath.Base(filepath.Dir(device.Plugin)), filepath.Base(device.Plugin))
	return nil
}

// findPlugin prefers the kit's plugin, then that of "trellis setup --gpu", and then that of the Python's JAX.
func (c *check) findPlugin(ctx context.Context) string {
	if packed, err := filepath.Abs(xla.CUDA12.Plugin(filepath.Join(c.kit, "cuda"))); err == nil {
		if _, err := os.Stat(packed); err == nil {
			return packed
		}
	}
	if xla.CUDAInstalled() {
		return "cuda"
	}
	const script = `import glob, jax_plugins; print(max(f for p in jax_plugins.__path__ for f in glob.glob(p + "/xla_cuda*/xla_cuda_plugin.so")))`
	if found, err := exec.CommandContext(ctx, c.python, "-c", script).Output(); err == nil {
		return strings.TrimSpace(string(found))
	}
	return "cuda"
}

func writeJSON[T any](path string, value T) error {
	content, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return cache.WriteBytes(path, append(content, '\n'))
}
