package xla

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/pkg/installer"
	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	gomlxla "github.com/gomlx/gomlx/backends/xla"

	"github.com/trellis/trellis/lib/xla/kernel"
)

// A Device is the processor that programs run on.
type Device struct {
	Name    string // "cpu" or "cuda"
	Plugin  string // the plugin's file
	backend backends.Backend

	hasKernels bool
}

// Backend is the device as GoMLX's own functions take it.
func (d *Device) Backend() backends.Backend { return d.backend }

// Open gives the program's one device, and never downloads anything. GOMLX_BACKEND chooses it: "xla:cpu", "xla:cuda"
// or "xla:" and the absolute path of a plugin, with GoMLX's options after commas. Without that variable it is
// the GPU if there is one and InstallCUDA has run, and otherwise the CPU.
func Open() (*Device, error) { return openOnce() }

// Chosen names the device that Open gives, "cpu" or "cuda", without loading it.
func Chosen() (string, error) {
	device, _, err := choose(os.Getenv("GOMLX_BACKEND"))
	if device != nil { // A model that runs no graph can do without the plugin.
		return device.Name, nil
	}
	return "", err
}

var openOnce = sync.OnceValues(func() (*Device, error) {
	device, options, err := choose(os.Getenv("GOMLX_BACKEND"))
	if err != nil {
		return nil, err
	}
	if !intact(device.Plugin) {
		return nil, fmt.Errorf("the XLA plugin %s is damaged: delete it and run 'trellis setup'", device.Plugin)
	}
	client := pjrt.NamedValuesMap{"preallocate": false} // Otherwise the first run takes three quarters of a GPU's memory.
	if device.Name == "cpu" {
		client = tuneCPU()
		if err := device.extendCPU(); err != nil {
			return nil, err
		}
		if err := device.UseKernels(cmp.Or(os.Getenv(kernelsVariable), kernel.Chosen())); err != nil {
			return nil, fmt.Errorf("%s: %w", kernelsVariable, err)
		}
	}
	device.backend, err = gomlxla.NewWithOptions(device.Plugin+","+options, client)
	if err != nil {
		return nil, fmt.Errorf("the XLA plugin %s does not load: delete it and run 'trellis setup' (%s)", device.Plugin, firstLine(err))
	}
	return device, nil
})

// choose finds the plugin that a value of GOMLX_BACKEND asks for.
func choose(request string) (device *Device, options string, err error) {
	backend, config, _ := strings.Cut(cmp.Or(request, "xla"), ":")
	if backend != "xla" {
		return nil, "", fmt.Errorf("GOMLX_BACKEND=%s: Trellis needs XLA; use xla:cpu, xla:cuda or xla:/path/of/plugin.so", request)
	}
	name, options, _ := strings.Cut(config, ",")
	cuda, err := cudaPlugin()
	if err != nil {
		return nil, "", err
	}
	var cure string
	switch {
	case name == "cuda", name == "" && exists(cuda) && installer.HasNvidiaGPU():
		device, cure = &Device{Name: "cuda", Plugin: cuda}, "run 'trellis setup --gpu'"
	case name == "cpu", name == "":
		device, cure = &Device{Name: "cpu"}, "run 'trellis setup'"
		if device.Plugin, err = cpuPlugin(); err != nil {
			return nil, "", err
		}
	case filepath.IsAbs(name):
		device, cure = &Device{Name: "cpu", Plugin: name}, "correct GOMLX_BACKEND"
		if strings.Contains(filepath.Base(name), "cuda") {
			device.Name = "cuda"
		}
	default:
		return nil, "", fmt.Errorf("GOMLX_BACKEND=%s: the plugin must be cpu, cuda or an absolute path", request)
	}
	if !exists(device.Plugin) {
		return device, "", fmt.Errorf("the XLA %s plugin is not at %s: %s", device.Name, device.Plugin, cure)
	}
	if strings.Contains(device.Plugin, ",") {
		return nil, "", fmt.Errorf("GoMLX cannot open %s, as its path holds a comma: set TRELLIS_HOME to another folder", device.Plugin)
	}
	return device, options, nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
