package xla

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gomlx/go-xla/pkg/pjrt"
	gomlxla "github.com/gomlx/gomlx/backends/xla"
)

// AsGPU is the variant, for UseKernels or TRELLIS_KERNELS, with which a CPU runs the programs of a GPU, with the same transfers.
const AsGPU = "gpu"

// gpu is the card that the graphs which are built from now on are for, or nil.
var gpu atomic.Pointer[Card]

// GPU gives the card that programs run on, or nil on a CPU. It loads no plugin to learn that the device is a CPU.
func GPU() *Card {
	openAnyGPU()
	return gpu.Load()
}

var openAnyGPU = sync.OnceFunc(func() {
	if name, _ := Chosen(); name == "cuda" || os.Getenv(kernelsVariable) == AsGPU {
		_, _ = Open() // The first graph reports any error.
	}
})

// gpuClient has the options of the CUDA plugin's client.
var gpuClient = pjrt.NamedValuesMap{
	"preallocate":     false,         // Otherwise the first run takes three quarters of the card's memory,
	"memory_fraction": float32(0.95), // and no run may have more than that.
	"visible_devices": []int64{0},    // Otherwise it takes some memory on every card of the machine.
}

func openGPU(r request) (*Device, error) {
	card, err := FindCard()
	if r.plugin == "" { // A plugin that is named by its path is tried whatever nvidia-smi says.
		if err != nil {
			return nil, err
		}
		if r.plugin, err = pluginFor(card); err != nil {
			return nil, err
		}
	}
	if err := checkPlugin(r.plugin, "trellis setup --gpu"); err != nil {
		return nil, err
	}
	backend, err := loadGPU(r, card, gpuClient)
	if err != nil {
		cause := firstLine(err)
		cause = cause[max(0, strings.Index(cause, "PJRT error")):] // What GoMLX says before it only repeats the path.
		return nil, fmt.Errorf("the CUDA plugin %s does not start (%s)", r.plugin, cause)
	}
	gpu.Store(&card)
	return &Device{Name: "cuda", Plugin: r.plugin, backend: backend}, nil
}

// pluginFor is the newest installed plugin that runs on a card.
func pluginFor(card Card) (string, error) {
	suitable, err := cudaFor(card)
	if err != nil {
		return "", err
	}
	for _, c := range installedCUDA() {
		if slices.Contains(suitable, c) {
			return c.installed(), nil
		}
	}
	return "", fmt.Errorf("no CUDA plugin for the %v is installed: run 'trellis setup --gpu' on this machine", card)
}

func loadGPU(r request, card Card, client pjrt.NamedValuesMap) (*gomlxla.Backend, error) {
	// Otherwise go-xla looks for NVIDIA's libraries elsewhere than the plugin does, and warns or sets XLA_FLAGS anew.
	if err := os.Setenv("GOPJRT_CUDA_CHECKS", "0"); err != nil {
		return nil, err
	}
	setForPlugin("XLA_FLAGS", GPUFlags(r.plugin))
	if err := cachePrograms(r.plugin, fmt.Sprintln(card, GPUFlags(r.plugin))); err != nil {
		return nil, err
	}
	backend, err := gomlxla.NewWithOptions(r.plugin+","+r.options, client)
	if err != nil {
		return nil, err
	}
	// XLA rounds the factors of a product to TF32, with 10 bits, unless it is asked for the highest precision.
	// Despite its name, this field is how GoMLX asks a CUDA plugin for that.
	backend.DotGeneralUseTF32 = true
	return backend, nil
}

// GPUFlags are XLA's flags for the CUDA plugin at that path. The user's own come last, and so prevail.
//
// A seed repeats only with deterministic operations. XLA then may not time kernels to choose among them,
// so cuBLAS takes all matrix products, and none goes to an untuned kernel from Triton.
func GPUFlags(plugin string) string {
	flags := "--xla_gpu_deterministic_ops=true --xla_gpu_enable_triton_gemm=false "
	if toolkit := toolkitOf(plugin); toolkit != "" {
		flags += "--xla_gpu_cuda_data_dir=" + strconv.Quote(toolkit) + " "
	}
	return flags + os.Getenv("XLA_FLAGS")
}

// toolkitOf finds the folder with ptxas and libdevice where pip puts it beside a plugin, for CUDA 13 or 12. It may give "".
func toolkitOf(plugin string) string {
	for _, name := range []string{"cu13", "cuda_nvcc"} {
		if folder := filepath.Join(filepath.Dir(plugin), "..", "..", "nvidia", name); exists(filepath.Join(folder, "bin", "ptxas")) {
			return folder
		}
	}
	return ""
}
