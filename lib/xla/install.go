package xla

import (
	"archive/zip"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gomlx/go-xla/pkg/installer"

	"github.com/trellis/trellis/internal/cache"
)

// The OpenXLA authors publish the CPU plugin for Linux as a Python wheel.
const (
	wheelRequirement = "xla-cpu-pjrt==0.0.1"
	wheelMember      = "xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so"
	linuxPlugin      = "xla_cpu_pjrt-0.0.1.so"

	appleVersion = "v0.98.0" // the release that go-xla 0.2.2 was made for
	applePlugin  = "pjrt_c_api_cpu_" + appleVersion + "_plugin.so"
)

// wheelSums are the wheels' SHA-256, by processor.
var wheelSums = map[string]string{
	"amd64": "55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc",
	"arm64": "8f613be6e891858f40d64f9799319502fff42689661944fc18a6ffd8210b30c9",
}

// cpuPlugin is where this platform's CPU plugin lies once it is installed.
func cpuPlugin() (string, error) {
	switch {
	case runtime.GOOS == "linux" && wheelSums[runtime.GOARCH] != "":
		return cache.Path("xla", linuxPlugin)
	case runtime.GOOS == "darwin" && runtime.GOARCH == "arm64":
		return cache.Path("xla", applePlugin)
	default:
		return "", fmt.Errorf("there is no XLA plugin for %s/%s: use Linux (on Windows, WSL2) or Apple Silicon", runtime.GOOS, runtime.GOARCH)
	}
}

// cudaPlugin is where InstallCUDA puts the CUDA plugin.
func cudaPlugin() (string, error) {
	return cache.Path("xla", "nvidia", "pjrt_c_api_cuda_plugin.so")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// intact reports whether a plugin is there, and has not been cut short: loading such a one would crash the program.
// An ELF file ends with the table of its sections, which elf.Open reads.
func intact(path string) bool {
	if runtime.GOOS != "linux" {
		return exists(path)
	}
	file, err := elf.Open(path)
	return err == nil && file.Close() == nil
}

// Install puts the CPU plugin into the cache, unless it is there and whole. It says on log what it downloads.
func Install(ctx context.Context, log io.Writer) error {
	path, err := cpuPlugin()
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	if intact(path) {
		return nil
	}
	fmt.Fprintf(log, "Installing the XLA CPU plugin (about 65 MB to download, Apache 2.0) in %s\n", filepath.Dir(path))
	if runtime.GOOS == "darwin" {
		return installer.CPUInstall("darwin_arm64", appleVersion, filepath.Dir(path), false, installer.Normal)
	}
	dir, err := os.MkdirTemp("", "trellis-wheel")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	wheel, err := downloadWheel(ctx, dir)
	if err != nil {
		return err
	}
	return unpackWheel(wheel, wheelSums[runtime.GOARCH], path)
}

// downloadWheel asks pip, which knows the user's proxy and package index.
func downloadWheel(ctx context.Context, dir string) (string, error) {
	python := "python3"
	if exec.CommandContext(ctx, python, "-m", "pip", "--version").Run() != nil {
		// Debian and Ubuntu ship pip apart from Python, but a virtual environment brings its own.
		if err := exec.CommandContext(ctx, python, "-m", "venv", filepath.Join(dir, "venv")).Run(); err != nil {
			return "", fmt.Errorf("downloading the XLA plugin needs python3 with pip or venv (on Debian and Ubuntu, the package python3-venv): %w", err)
		}
		python = filepath.Join(dir, "venv", "bin", "python")
	}
	output, err := exec.CommandContext(ctx, python, "-m", "pip", "download", "--quiet", "--no-deps",
		"--only-binary", ":all:", "--dest", dir, wheelRequirement).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("pip could not download %s (%w); is the network up? It said:\n%s", wheelRequirement, err, strings.TrimSpace(string(output)))
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".whl" {
			return filepath.Join(dir, file.Name()), nil
		}
	}
	return "", errors.Join(fmt.Errorf("pip downloaded no wheel for %s", wheelRequirement), err)
}

// unpackWheel writes the wheel's plugin to path, provided that the wheel's SHA-256 is sum.
func unpackWheel(wheel, sum, path string) error {
	file, err := os.Open(wheel)
	if err != nil {
		return err
	}
	defer file.Close()
	checked := wheel + ".checked"
	if err := cache.Save(checked, file, sum, filepath.Base(wheel)); err != nil {
		return err
	}
	archive, err := zip.OpenReader(checked)
	if err != nil {
		return err
	}
	defer archive.Close()
	plugin, err := archive.Open(wheelMember)
	if err != nil {
		return err
	}
	defer plugin.Close()
	return cache.Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, plugin)
		return err
	})
}
