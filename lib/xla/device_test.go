package xla

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/internal/cache"
)

// What nvidia-smi prints for some cards.
const (
	h100  = "580.65.06, 9.0, 81559, NVIDIA H100 80GB HBM3"
	t4    = "550.54.15, 7.5, 15360, Tesla T4"
	v100  = "580.65.06, 7.0, 32768, Tesla V100-SXM2-32GB"
	k80   = "535.54.03, 3.7, 11441, Tesla K80"
	early = "515.43.04, 8.0, 40960, NVIDIA A100-SXM4-40GB"
)

// fakeDriver puts on the PATH an nvidia-smi that prints some text and exits with a status.
func fakeDriver(t *testing.T, text string, status int) {
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\ncat <<'END'\n%s\nEND\nexit %d\n", text, status)
	if err := os.WriteFile(filepath.Join(dir, "nvidia-smi"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CUDA_VISIBLE_DEVICES", "0")
}

// fakeCUDA makes an empty cache with those builds, whose plugins are not libraries.
func fakeCUDA(t *testing.T, builds ...*CUDA) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	for _, c := range builds {
		folder, err := c.folder()
		if err := errors.Join(err, cache.WriteBytes(c.Plugin(folder), nil)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAWrongChoiceOfDeviceNamesItsCure(t *testing.T) {
	fakeCUDA(t)
	fakeDriver(t, h100, 0)
	for value, cure := range map[string]string{
		"": "run 'trellis setup'", "xla:cpu": "run 'trellis setup'", "xla:cuda": "setup --gpu",
		"go": "needs XLA", "xla:tpu": "absolute path", "xla:/no/such.so": "correct GOMLX_BACKEND",
	} {
		if _, err := open(value, io.Discard); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("GOMLX_BACKEND=%s: got %v, want %q", value, err, cure)
		}
	}
	if r, err := parseRequest("xla:/x/xla_cuda_plugin.so,notf32"); r != (request{"cuda", "/x/xla_cuda_plugin.so", "notf32"}) {
		t.Errorf("a plugin by its path: %v, %v", r, err)
	}
	t.Setenv(backendVariable, "xla:cuda")
	if name, err := Chosen(); name != "cuda" {
		t.Errorf("a login node that asks for the GPU's runs gets %q, %v", name, err)
	}
}

func TestTheCardAndItsDriverChooseThePlugin(t *testing.T) {
	fakeCUDA(t, CUDA12, CUDA13)
	for text, want := range map[string]string{
		h100: "xla_cuda13", t4: "xla_cuda12", v100: "xla_cuda12", k80 + "\n" + t4: "xla_cuda12",
		"580.95.05, 12.1, [N/A], NVIDIA GB10": "xla_cuda13",
		k80:                                   "compute capability of 5.2", early: "version 525 or later",
	} {
		fakeDriver(t, text, 0)
		card, err := FindCard()
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(pluginFor(card)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	fakeCUDA(t, CUDA12)
	if plugin, err := pluginFor(Card{Driver: 580, Capability: 9}); !strings.Contains(plugin, "xla_cuda12") {
		t.Errorf("a new card does not take what a login node installed: %v", err)
	}
}

func TestAnUnusableCardGivesWayToTheCPUUnlessItWasAskedFor(t *testing.T) {
	for _, c := range []struct {
		text   string
		status int
		why    string
		silent bool
	}{
		{"No devices were found", 6, "no NVIDIA GPU", true},
		{"NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.", 9, "couldn't communicate", false},
		{`Field "compute_cap" is not a valid field to query.`, 2, "driver is too old", false},
		{k80, 0, "too old", false},
		{t4, 0, "run 'trellis setup --gpu' on this machine", false},
		{h100, 0, "is damaged", false},
	} {
		if c.text == h100 && runtime.GOOS != "linux" {
			continue
		}
		fakeCUDA(t, CUDA13)
		fakeDriver(t, c.text, c.status)
		if _, err := open("xla:cuda", io.Discard); err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s, when asked for: %v", c.text, err)
		}
		var log strings.Builder
		_, err := open("", &log) // This cache has no CPU plugin, so the error shows that it went on to that.
		if err == nil || !strings.HasSuffix(err.Error(), "run 'trellis setup'") || (log.Len() == 0) != c.silent || !c.silent && !strings.Contains(log.String(), c.why) {
			t.Errorf("%s: it said %q, and gave %v", c.text, log.String(), err)
		}
	}
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	if _, err := FindCard(); !errors.Is(err, ErrNoCard) {
		t.Errorf("a hidden card gives %v", err)
	}
}

// GoMLX knows a CUDA plugin by its name, so the CPU's plugin under that name gets the programs that a GPU would.
func TestAGPUIsAskedForFullPrecisionAndDeterminism(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("go-xla takes a plugin for CUDA's only on Linux on x86-64")
	}
	if _, err := Evaluate(func(g *graph.Graph) []*graph.Node { return []*graph.Node{graph.Const(g, 1)} }); err != nil {
		t.Fatal(err) // The plugin has now read its own flags, which it does only once.
	}
	cpu, err := cpuPlugin()
	dir := filepath.Join(t.TempDir(), "a b")
	plugin := CUDA13.Plugin(dir)
	err = errors.Join(err, os.MkdirAll(filepath.Dir(plugin), 0o700), os.Symlink(cpu, plugin), cache.WriteBytes(filepath.Join(dir, "nvidia/cu13/bin/ptxas"), nil))
	if err != nil {
		t.Fatal(err)
	}
	backend, err := loadGPU(request{plugin: plugin}, Card{}, pjrt.NamedValuesMap{})
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	device := &Device{Name: "cuda", backend: backend, rehearsal: &Rehearsal{See: func(program []byte) { text = program }}}
	_, err = device.Compile([]shapes.Shape{shapes.Make(dtypes.Float32, 2, 2)}, func(x []*graph.Node) []*graph.Node {
		return graph.Gradient(graph.ReduceAllSum(graph.MatMul(x[0], x[0])), x[0])
	})
	if err != nil || bytes.Count(text, []byte("precision HIGHEST")) != 6 || bytes.Contains(text, []byte("precision DEFAULT")) {
		t.Errorf("%v: %s", err, text)
	}
	t.Setenv("XLA_FLAGS", "--mine")
	if flags := GPUFlags(plugin); !strings.Contains(flags, "deterministic_ops=true") || !strings.HasSuffix(flags, `a b/nvidia/cu13" --mine`) {
		t.Errorf("the flags are %s", flags)
	}
}

// fakeWheel is a wheel that pip accepts, with one file.
func fakeWheel(t *testing.T, name, path string, content []byte) []byte {
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	for path, content := range map[string][]byte{
		path:                           content,
		name + "-1.dist-info/METADATA": []byte("Metadata-Version: 2.1\nName: " + name + "\nVersion: 1\n"),
		name + "-1.dist-info/WHEEL":    []byte("Wheel-Version: 1.0\nTag: py3-none-any\n"),
	} {
		member, err := archive.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = member.Write(content) // Close reports a failure.
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return wheel.Bytes()
}

func TestALoginNodeInstallsCUDA12AndGoesOnAfterAFailure(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		if InstallCUDA(t.Context(), io.Discard) == nil {
			t.Error("there is no CUDA plugin for this platform")
		}
		return
	}
	library, err := os.ReadFile("/bin/sh") // Any ELF file passes for a whole plugin.
	if err != nil {
		t.Fatal(err)
	}
	served := map[string][]byte{
		"plugin": fakeWheel(t, "plugin", CUDA12.Plugin(""), library),
		"tools":  fakeWheel(t, "tools", "nvidia/cuda_nvcc/bin/ptxas", []byte("#!/bin/sh\n")),
	}
	var downloads atomic.Int32
	index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, _, isWheel := strings.Cut(r.URL.Path[1:], "-1-"); isWheel {
			downloads.Add(1)
			_, _ = w.Write(served[name])
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, `<a href="/plugin-1-py3-none-any.whl">plugin</a> <a href="/tools-1-py3-none-any.whl">tools</a>`)
	}))
	defer index.Close()
	for name, value := range map[string]string{
		"PIP_INDEX_URL": index.URL, "PIP_EXTRA_INDEX_URL": "", "PIP_CONFIG_FILE": os.DevNull, "PIP_NO_CACHE_DIR": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "no_proxy": "127.0.0.1",
	} {
		t.Setenv(name, value)
	}
	sum := func(name string) string { return fmt.Sprintf("%x", sha256.Sum256(served[name])) }
	pinned := CUDA12.Wheels
	t.Cleanup(func() { CUDA12.Wheels = pinned })
	CUDA12.Wheels = []Wheel{{"plugin==1", sum("plugin")}, {"tools==1", pinned[0].SHA256}}
	fakeCUDA(t)
	fakeDriver(t, "No devices were found", 6)

	if err := InstallCUDA(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), "wrong checksum") || CUDAInstalled() {
		t.Fatalf("a wheel that is not the pinned one gives %v", err)
	}
	CUDA12.Wheels[1].SHA256 = sum("tools")
	if err := InstallCUDA(t.Context(), io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := exec.CommandContext(t.Context(), filepath.Join(toolkitOf(CUDA12.installed()), "bin", "ptxas")).Run(); err != nil {
		t.Error(err)
	}
	fakeDriver(t, h100, 0)
	if err := InstallCUDA(t.Context(), io.Discard); err != nil || downloads.Load() != 3 {
		t.Errorf("it made %d downloads, and gave %v", downloads.Load(), err)
	}
	fakeDriver(t, k80, 0)
	if err := InstallCUDA(t.Context(), io.Discard); err == nil {
		t.Error("it installs for a card that is too old")
	}
}
