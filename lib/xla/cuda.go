package xla

import (
	"archive/zip"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/cache"
)

// A CUDA is one build of JAX's plugin for NVIDIA's GPUs, with the libraries that JAX installs for it.
type CUDA struct {
	Version    int
	Driver     int     // the oldest that it runs on
	Capability float64 // the lowest that it runs on
	Wheels     []Wheel
}

// A Wheel is a pinned Python package.
type Wheel struct{ Requirement, SHA256 string }

// The two builds, with the limits that JAX's installation guide gives.
var (
	CUDA13 = &CUDA{Version: 13, Driver: 580, Capability: 7.5, Wheels: wheelsOf("13")}
	CUDA12 = &CUDA{Version: 12, Driver: 525, Capability: 5.2, Wheels: wheelsOf("12")}
)

// jaxVersion is the release of the plugins in cuda.tsv. It has the version of the PJRT interface that go-xla was made for.
const jaxVersion = "0.9.1"

//go:embed cuda.tsv
var cudaPins string

func wheelsOf(version string) (wheels []Wheel) {
	for line := range strings.Lines(cudaPins) {
		if fields := strings.Fields(line); fields[0] == version {
			wheels = append(wheels, Wheel{fields[1], fields[2]})
		}
	}
	return wheels
}

// cudaFor lists the builds that run on a card, newest first.
func cudaFor(card Card) ([]*CUDA, error) {
	switch {
	case card.Capability < CUDA12.Capability:
		return nil, fmt.Errorf("the %v is too old: XLA needs a compute capability of %.1f", card, CUDA12.Capability)
	case card.Driver < CUDA12.Driver:
		return nil, fmt.Errorf("the %v needs a newer driver: install version %d or later", card, CUDA12.Driver)
	case card.Capability < CUDA13.Capability || card.Driver < CUDA13.Driver:
		return []*CUDA{CUDA12}, nil
	}
	return []*CUDA{CUDA13, CUDA12}, nil
}

// Plugin is the path of the plugin that Install puts into a folder.
func (c *CUDA) Plugin(folder string) string {
	return filepath.Join(folder, "jax_plugins", fmt.Sprint("xla_cuda", c.Version), "xla_cuda_plugin.so")
}

// folder is where InstallCUDA puts the build.
func (c *CUDA) folder() (string, error) {
	return cache.Path("xla", fmt.Sprintf("cuda%d-%s", c.Version, jaxVersion))
}

// installed is the path of the build's plugin in the cache, or "" if it is not there.
func (c *CUDA) installed() string {
	folder, err := c.folder()
	if err != nil || !exists(c.Plugin(folder)) {
		return ""
	}
	return c.Plugin(folder)
}

func installedCUDA() []*CUDA {
	return slices.DeleteFunc([]*CUDA{CUDA13, CUDA12}, func(c *CUDA) bool { return c.installed() == "" })
}

// CUDAInstalled reports whether InstallCUDA has run.
func CUDAInstalled() bool { return len(installedCUDA()) > 0 }

// InstallCUDA puts the CUDA plugin and NVIDIA's libraries into the cache, unless a build that suits the card is there.
// From then on Open prefers the GPU. On a machine with no card, such as a cluster's login node, it takes CUDA 12,
// which runs on the most cards and drivers.
func InstallCUDA(ctx context.Context, log io.Writer) error {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return errors.New("the CUDA plugin is installed only on Linux on x86-64")
	}
	suitable := []*CUDA{CUDA12}
	if card, err := FindCard(); err != nil {
		fmt.Fprintf(log, "This machine has no GPU to choose by (%v). CUDA 12 is taken, for machines with a driver from %d on.\n", err, CUDA12.Driver)
	} else if suitable, err = cudaFor(card); err != nil {
		return err
	}
	chosen := suitable[0]
	if i := slices.IndexFunc(suitable, func(c *CUDA) bool { return c.installed() != "" }); i >= 0 {
		chosen = suitable[i]
	}
	folder, err := chosen.folder()
	if err != nil {
		return err
	}
	return chosen.Install(ctx, folder, log)
}

// Install unpacks the wheels into a folder, unless its plugin is there and whole. The folder appears only with all of them.
// After a failure, the next call goes on from the wheel that failed.
func (c *CUDA) Install(ctx context.Context, folder string, log io.Writer) error {
	unlock, err := cache.Lock(folder)
	if err != nil {
		return err
	}
	defer unlock()
	if intact(c.Plugin(folder)) {
		return nil
	}
	fmt.Fprintf(log, "Installing the XLA plugin for CUDA %d and NVIDIA's libraries (a few GB, under NVIDIA's licences) in %s\n", c.Version, folder)
	partial := folder + ".partial"
	for i, wheel := range c.Wheels {
		done := filepath.Join(partial, "unpacked", wheel.SHA256)
		if exists(done) {
			continue
		}
		fmt.Fprintf(log, "  %d of %d: %s\n", i+1, len(c.Wheels), wheel.Requirement)
		if err := wheel.unpack(ctx, partial, log); err != nil {
			return err
		}
		if err := cache.WriteBytes(done, nil); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Rename(partial, folder)
}

// unpack downloads the wheel, checks it, and writes all its files under a folder.
func (w Wheel) unpack(ctx context.Context, folder string, log io.Writer) error {
	scratch := filepath.Join(folder, "download")
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	path, err := downloadWheel(ctx, log, scratch, w.Requirement)
	if err != nil {
		return err
	}
	archive, err := openWheel(path, w.SHA256)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, member := range archive.File {
		if member.FileInfo().IsDir() {
			continue
		}
		if !filepath.IsLocal(member.Name) {
			return fmt.Errorf("%s has the file %q, which is outside it", w.Requirement, member.Name)
		}
		if err := extractMember(member, filepath.Join(folder, member.Name)); err != nil {
			return err
		}
	}
	return nil
}

func extractMember(member *zip.File, path string) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	err = cache.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	if err != nil || filepath.Base(filepath.Dir(path)) != "bin" {
		return err
	}
	return os.Chmod(path, 0o755)
}
