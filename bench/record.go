package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/xla"
)

// recordVersion is counted apart from the format_version of the reports that the record lies among.
const recordVersion = 2

// A record holds the figures of each part's latest run.
type record struct {
	Version int `json:"bench_version"`
	// Conditions are by the part's name. A part that has figures and no conditions did not finish.
	Conditions map[string]conditions `json:"conditions"`

	Tagger       *race     `json:"tagger,omitzero"`
	Linear       *race     `json:"linear,omitzero"`
	Dependency   *race     `json:"dependency,omitzero"`
	Constituency *race     `json:"constituency,omitzero"`
	Transformer  *race     `json:"transformer,omitzero"`
	Steps        []step    `json:"steps,omitzero"`
	Structures   []contest `json:"structures,omitzero"`
	Growth       []growth  `json:"growth,omitzero"`
	Cells        []cell    `json:"cells,omitzero"`
	Scale        []load    `json:"scale,omitzero"`
}

// The conditions are those under which a part ran.
type conditions struct {
	Hardware   string   `json:"hardware"`
	Commit     string   `json:"commit,omitzero"`
	HeldToAVX2 bool     `json:"held_to_avx2"`
	Kernels    string   `json:"kernels"`       // the instruction set of ours
	Torch      string   `json:"torch_kernels"` // and that of PyTorch's
	Peers      []string `json:"peers"`
	Rounds     int      `json:"rounds"`
	Every      int      `json:"every"`
}

// readRecord gives an empty record if the file is missing, or has another format.
func readRecord(path string) (record, error) {
	empty := record{Version: recordVersion, Conditions: map[string]conditions{}}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	}
	if err != nil {
		return empty, err
	}
	r := record{Conditions: map[string]conditions{}}
	if err := json.Unmarshal(content, &r); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	if r.Version != recordVersion {
		return empty, nil
	}
	return r, nil
}

func (b *bench) save() error {
	content, err := json.MarshalIndent(b.record, "", " ")
	if err != nil {
		return err
	}
	return cache.WriteBytes(b.recordPath, append(content, '\n'))
}

// holdToAVX2 limits our kernels, the code that XLA generates, PyTorch's own kernels, oneDNN and MKL,
// in this process and those that it starts.
func holdToAVX2() error {
	return errors.Join(
		os.Setenv("TRELLIS_KERNELS", "avx2"),
		os.Setenv("XLA_FLAGS", os.Getenv("XLA_FLAGS")+" --xla_cpu_max_isa=AVX2"),
		os.Setenv("ATEN_CPU_CAPABILITY", "avx2"),
		os.Setenv("ONEDNN_MAX_CPU_ISA", "AVX2"),
		os.Setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2"),
	)
}

// prepare sets the conditions, and asks each side which instructions it then uses.
func (b *bench) prepare(ctx context.Context) (conditions, error) {
	c := conditions{Hardware: machine.Describe(), HeldToAVX2: b.avx2, Peers: requirements, Rounds: b.rounds, Every: b.every}
	if b.avx2 {
		if err := holdToAVX2(); err != nil {
			return c, err
		}
	}
	commit, _ := exec.CommandContext(ctx, "git", "rev-parse", "--short=12", "HEAD").Output() // An unpacked archive has none.
	c.Commit = strings.TrimSpace(string(commit))
	device, err := xla.Open()
	if err != nil {
		return c, err
	}
	c.Kernels = device.Kernels()
	c.Torch, _, err = execute[string](ctx, b.python, "-c", "import json, torch; print(json.dumps(torch.backends.cpu.get_cpu_capability()))")
	return c, err
}
