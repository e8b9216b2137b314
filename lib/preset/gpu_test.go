package preset_test

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/gputest"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/xla"
)

// A rehearsed preset has taken steps and predicted, with nothing compiled.
type rehearsed struct {
	programs [][]byte
	step     xla.Traffic // of the second step
}

// rehearse builds a preset's programs for a variant of the kernels, at the sizes of its quick profile.
// It takes those of the settings that it has.
func rehearse(t *testing.T, p preset.Preset, variant, settings string) (r rehearsed) {
	device := must(xla.Open())
	defer device.UseKernels(device.Kernels()) //nolint:errcheck // It took that variant before.
	must(0, device.UseKernels(variant))
	var mutex sync.Mutex
	rehearsal := &xla.Rehearsal{See: func(program []byte) {
		mutex.Lock()
		defer mutex.Unlock()
		r.programs = append(r.programs, program)
	}}
	device.Rehearse(rehearsal)
	defer device.Rehearse(nil)

	task := cmp.Or(p.Task, trials[p.Name].task, corpus.Chunk)
	if p.Family == "lm" { // It reads the words of any corpus.
		task = corpus.Chunk
	}
	toy := modeltest.Toy(t, task, 30)
	toy.Dev = toy.Dev[:2]
	m := modeltest.Start(t, modeltest.Sized(must(p.Recipe(model.Quick, 1, localInputs(t, p, toy)...)), settings, ""), toy)
	must(m.Step(1e-3))
	device.Traffic()
	must(m.Step(1e-3))
	r.step = device.Traffic()
	must(m.Learner.Evaluate())
	if p.Name == "bilstm-crf" { // A chain whose products fail is tried again in log space.
		rehearsal.Result = float32(math.NaN())
		must(m.Step(1e-3))
	}
	return r
}

// rehearseForGPU adds the programs of the global loss, for a preset whose first steps are local.
func rehearseForGPU(t *testing.T, p preset.Preset) rehearsed {
	r := rehearse(t, p, xla.AsGPU, "")
	if slices.ContainsFunc(p.Settings, func(s model.Setting) bool { return strings.HasSuffix(s.Key, "pretrain") }) {
		later := rehearse(t, p, xla.AsGPU, "pretrain=0")
		r.programs = append(r.programs, later.programs...)
		r.step = later.step
	}
	return r
}

// localInputs are the settings that spare a preset its downloads, and the training of other models.
func localInputs(t *testing.T, p preset.Preset, toy *corpus.Corpus) (settings []string) {
	var text strings.Builder
	for _, s := range toy.Train {
		fmt.Fprintln(&text, strings.Join(s.Words, " "))
	}
	if strings.HasPrefix(p.Name, "bert") {
		return []string{"pretrained=" + modeltest.Transformer(t)}
	}
	if p.Name == "kuncoro2016" {
		return []string{"members=1", "member-steps=1"}
	}
	for setting := range strings.FieldsSeq(trials[p.Name].settings) {
		if key, found := strings.CutSuffix(setting, "=TEXT"); found {
			settings = append(settings, key+"="+modeltest.File(t, "text", text.String()))
		}
		if key, found := strings.CutSuffix(setting, "=NAMES"); found && p.Name != "window" {
			settings = append(settings, key+"="+modeltest.File(t, "names", "PER\tMira\n"))
		}
	}
	return settings
}

func TestAGPUsProgramsCallNoKernelAndScatterNoRowTwice(t *testing.T) {
	holds := func(r rehearsed, text string) bool {
		return slices.ContainsFunc(r.programs, func(program []byte) bool { return bytes.Contains(program, []byte(text)) })
	}
	const kernel, repeatedRows = "custom_call", "unique_indices = false"
	if onCPU := rehearse(t, must(preset.Find("lample2016")), "plain", ""); !holds(onCPU, repeatedRows) || runtime.GOOS == "linux" && !holds(onCPU, kernel) {
		t.Fatal("the CPU's programs lack what this test looks for")
	}
	for _, p := range preset.List() {
		t.Run(p.Name, func(t *testing.T) {
			r := rehearseForGPU(t, p)
			t.Logf("%d programs; a step has %+v", len(r.programs), r.step)
			if holds(r, kernel) || holds(r, repeatedRows) {
				t.Errorf("a kernel: %v; a scatter that XLA would take an update at a time: %v", holds(r, kernel), holds(r, repeatedRows))
			}
		})
	}
}

func TestEveryPresetCompilesWithTheCUDAPlugin(t *testing.T) {
	if os.Getenv("TRELLIS_FULL") != "1" || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this is slow, and needs Linux on x86-64: make check-full runs it")
	}
	for _, c := range []struct {
		build        *xla.CUDA
		major, minor int
		presets      []string // nil for all
	}{
		{xla.CUDA12, 7, 5, nil},
		{xla.CUDA13, 9, 0, []string{"bilstm-crf", "biaffine", "bert-crf"}},
	} {
		t.Run(fmt.Sprint("cuda", c.build.Version), func(t *testing.T) {
			must(xla.Open()) // It reads XLA_FLAGS before they become the GPU's.
			compiler := must(gputest.Open(t.Context(), *c.build, c.major, c.minor, os.Stderr))
			compiled := map[[sha256.Size]byte]bool{}
			for _, p := range preset.List() {
				if c.presets != nil && !slices.Contains(c.presets, p.Name) {
					continue
				}
				t.Run(p.Name, func(t *testing.T) {
					for _, program := range rehearseForGPU(t, p).programs {
						if key := sha256.Sum256(program); !compiled[key] {
							compileForGPU(t, compiler, program)
							compiled[key] = true
						}
					}
				})
			}
		})
	}
}

func compileForGPU(t *testing.T, compiler *gputest.Compiler, program []byte) {
	// That is all that GoMLX writes otherwise for a CUDA plugin.
	executable, err := compiler.Compile(bytes.ReplaceAll(program, []byte("precision DEFAULT"), []byte("precision HIGHEST")))
	switch {
	case err != nil:
		t.Fatal(err)
	case !bytes.Contains(executable, []byte("\x7fELF")):
		t.Error("it holds no machine code from ptxas")
	case bytes.Contains(executable, []byte("trellis_")):
		t.Error("it calls a kernel of the CPU")
	}
}

func TestAGPUsStepSendsOnlyNumbersOfRowsAndGetsOnlyTheLoss(t *testing.T) {
	for _, name := range []string{"bilstm-crf", "lample2016", "biaffine", "bert-crf"} {
		step := rehearse(t, must(preset.Find(name)), xla.AsGPU, "").step
		if step.Uploads != 2 || step.Runs != 2 || step.Downloads != 1 || step.BytesDown != 8 || step.BytesUp > 50_000 {
			t.Errorf("%s: a step has %+v", name, step)
		}
	}
}
