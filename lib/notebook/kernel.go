package notebook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/echarts"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// A kernel is GoNB behind our own program, trellis-kernel, set up to compile cells against one clone of Trellis
// with one Go toolchain.
type kernel struct {
	environment
	checkout, goRoot string
}

const kernelTool = "trellis-kernel"

// cellFlags link without debugging symbols, which halves the time that a cell takes to start.
// Their tag makes package progress draw learning curves, and leaves the drawing of charts to another program.
const cellFlags = "-ldflags=-s -tags=trellis_cell"

// cellGC makes garbage collections rarer in the go command, the linker and the cell, which mostly end within a second.
// Package progress undoes it in a cell that trains.
const cellGC = "400"

func (e environment) findKernel(ctx context.Context) (k kernel, err error) {
	k.environment = e
	if k.checkout, err = Checkout(); err != nil {
		return k, err
	}
	if strings.Contains(k.checkout, ",") {
		return k, fmt.Errorf("the kernel cannot use a folder with a comma in its path: move %s", k.checkout)
	}
	if k.goRoot, err = output(k.goCommand(ctx, "env", "GOROOT")); err != nil {
		return k, fmt.Errorf("cells are compiled by Go, which does not run (%w): install it, on PATH", err)
	}
	return k, nil
}

// goCommand builds as cells do, so that they find its work in the build cache.
func (k kernel) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = k.checkout
	command.Env = append(command.Environ(), "GOFLAGS="+cellFlags, "GOWORK=off", "GOBIN="+k.tools())
	return command
}

func (k kernel) specPath() string {
	return filepath.Join(k.venv(), "share/jupyter/kernels", ipynb.KernelName, "kernel.json")
}

// spec is the file that tells Jupyter how to start the kernel. Notebooks hold only its name, so they run from any folder.
func (k kernel) spec() ([]byte, error) {
	type variables struct{ PATH, GOFLAGS, GOPROXY, GONOSUMDB, GOWORK, GOGC string }
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in these values.
	return json.MarshalIndent(struct {
		Argv          []string  `json:"argv"`
		DisplayName   string    `json:"display_name"`
		Language      string    `json:"language"`
		InterruptMode string    `json:"interrupt_mode"`
		Env           variables `json:"env"`
	}{
		Argv:        []string{filepath.Join(k.tools(), kernelTool), "{connection_file}", k.checkout},
		DisplayName: "Go (Trellis)", Language: "go", InterruptMode: "message",
		// A cell must ask neither a proxy nor the checksum database: the modules are on disk already,
		// and were checked against go.sum on their way there.
		Env: variables{
			PATH:    literal(k.tools()+":"+filepath.Join(k.goRoot, "bin")) + ":${PATH}",
			GOFLAGS: cellFlags, GOPROXY: "off", GONOSUMDB: "*", GOGC: cellGC,
		},
	}, "", " ")
}

func (k kernel) check() error {
	installed, err := os.ReadFile(k.specPath())
	if err != nil || !k.hasTool(kernelTool) || !k.hasTool("gonb") || !k.hasTool("goimports") || !k.hasTool(echarts.Tool) {
		return errors.New("the notebook kernel is not installed: run `trellis setup`")
	}
	wanted, err := k.spec()
	if err != nil {
		return err
	}
	if !bytes.Equal(installed, wanted) {
		return fmt.Errorf("the notebook kernel was set up for another folder than %s, or for another Go: run `trellis setup`", k.checkout)
	}
	return nil
}

// install leaves it to Go to know what is up to date.
func (k kernel) install(ctx context.Context, log io.Writer) error {
	if k.check() != nil {
		fmt.Fprintf(log, "Building the notebook kernel, and compiling %s for it\n", k.checkout)
	}
	for _, args := range [][]string{
		{"mod", "download"},
		{"install", "github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports"}, // at the versions in go.mod
		{"install", "-tags=", "./lib/notebook/" + kernelTool, "./internal/echarts/" + echarts.Tool},
		// This compiles every package and links none. A fault in one of them is left for the cell that imports it to report.
		{"list", "-e", "-export", "./..."},
	} {
		if _, err := output(k.goCommand(ctx, args...)); err != nil {
			return fmt.Errorf("cannot build the notebook kernel: %w", err)
		}
	}
	spec, err := k.spec()
	if err != nil {
		return err
	}
	return cache.WriteBytes(k.specPath(), spec)
}
