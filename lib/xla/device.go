package xla

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gomlx/gomlx/backends"
	gomlxla "github.com/gomlx/gomlx/backends/xla"

	"github.com/trellis/trellis/lib/xla/kernel"
)

const backendVariable = "GOMLX_BACKEND"

// A Device is the processor that programs run on.
type Device struct {
	Name    string // "cpu" or "cuda"
	Plugin  string // the plugin's file
	backend backends.Backend

	hasKernels bool
	traffic    counters
	rehearsal  *Rehearsal
}

// Backend is the device as GoMLX's own functions take it.
func (d *Device) Backend() backends.Backend { return d.backend }

// Open gives the program's one device, and never downloads anything. GOMLX_BACKEND chooses it: "xla:cpu", "xla:cuda"
// or "xla:" and the absolute path of a plugin, with GoMLX's options after commas. Without that variable it is
// the GPU if there is one and InstallCUDA has run, and otherwise the CPU. If the GPU then cannot be used,
// Open says why on stderr, and gives the CPU.
func Open() (*Device, error) { return openOnce() }

var openOnce = sync.OnceValues(func() (*Device, error) { return open(os.Getenv(backendVariable), os.Stderr) })

// Chosen names the device that Open gives, "cpu" or "cuda". A model that runs no graph can do without a plugin,
// so it loads one only to learn whether a GPU that was not asked for works.
func Chosen() (string, error) {
	r, err := parseRequest(os.Getenv(backendVariable))
	if err != nil {
		return "", err
	}
	if r.device == "" && CUDAInstalled() {
		if device, err := Open(); err == nil {
			return device.Name, nil
		}
	}
	return cmp.Or(r.device, "cpu"), nil
}

// A request is what a value of GOMLX_BACKEND asks for. Any of its fields may be empty.
type request struct {
	device, plugin, options string
}

func parseRequest(value string) (r request, err error) {
	backend, config, _ := strings.Cut(cmp.Or(value, "xla"), ":")
	if backend != "xla" {
		return r, fmt.Errorf("GOMLX_BACKEND=%s: Trellis needs XLA; use xla:cpu, xla:cuda or xla:/path/of/plugin.so", value)
	}
	name, options, _ := strings.Cut(config, ",")
	switch {
	case name == "", name == "cpu", name == "cuda":
		return request{device: name, options: options}, nil
	case !filepath.IsAbs(name):
		return r, fmt.Errorf("GOMLX_BACKEND=%s: the plugin must be cpu, cuda or an absolute path", value)
	case strings.Contains(filepath.Base(name), "cuda"):
		return request{"cuda", name, options}, nil
	default:
		return request{"cpu", name, options}, nil
	}
}

func open(value string, log io.Writer) (*Device, error) {
	r, err := parseRequest(value)
	switch {
	case err != nil:
		return nil, err
	case r.plugin != "" && !exists(r.plugin):
		return nil, fmt.Errorf("the XLA %s plugin is not at %s: correct GOMLX_BACKEND", r.device, r.plugin)
	case r.device == "cuda":
		return openGPU(r)
	case r.device == "" && CUDAInstalled():
		device, err := openGPU(r)
		if err == nil {
			return device, nil
		}
		if !errors.Is(err, ErrNoCard) {
			fmt.Fprintf(log, "The GPU cannot be used, so Trellis runs on the CPU: %v. GOMLX_BACKEND=xla:cpu chooses the CPU at once.\n", err)
		}
	}
	return openCPU(r)
}

func openCPU(r request) (_ *Device, err error) {
	if r.plugin == "" {
		if r.plugin, err = cpuPlugin(); err != nil {
			return nil, err
		}
	}
	if err := checkPlugin(r.plugin, "trellis setup"); err != nil {
		return nil, err
	}
	device := &Device{Name: "cpu", Plugin: r.plugin}
	client := tuneCPU()
	if err := device.extendCPU(); err != nil {
		return nil, err
	}
	if err := device.UseKernels(cmp.Or(os.Getenv(kernelsVariable), kernel.Chosen())); err != nil {
		return nil, fmt.Errorf("%s: %w", kernelsVariable, err)
	}
	device.backend, err = gomlxla.NewWithOptions(device.Plugin+","+r.options, client)
	if err != nil {
		return nil, fmt.Errorf("the XLA plugin %s does not load: delete it and run 'trellis setup' (%s)", device.Plugin, firstLine(err))
	}
	return device, nil
}

// checkPlugin fails if a plugin's file cannot be loaded. setup is the command that installs it.
func checkPlugin(path, setup string) error {
	switch {
	case !exists(path):
		return fmt.Errorf("the XLA plugin is not at %s: run '%s'", path, setup)
	case strings.Contains(path, ","):
		return fmt.Errorf("GoMLX cannot open %s, as its path holds a comma: set TRELLIS_HOME to another folder", path)
	case !intact(path):
		return fmt.Errorf("the XLA plugin %s is damaged: delete it and run '%s'", path, setup)
	}
	return nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
