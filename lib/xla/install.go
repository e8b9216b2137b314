package xla

import (
	"context"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/trellis/trellis/internal/cache"
)

const (
	linuxPlugin = "xla_cpu_pjrt-0.0.1.so"
	applePlugin = "pjrt_c_api_cpu_" + appleVersion + "_plugin.so"
)

// cpuPlugin is where this platform's CPU plugin lies once it is installed.
func cpuPlugin() (string, error) {
	switch {
	case runtime.GOOS == "linux" && wheels[runtime.GOARCH].sum != "":
		return cache.Path("xla", linuxPlugin)
	case runtime.GOOS == "darwin" && runtime.GOARCH == "arm64":
		return cache.Path("xla", applePlugin)
	default:
		return "", fmt.Errorf("there is no XLA plugin for %s/%s: use Linux (on Windows, WSL2) or Apple Silicon", runtime.GOOS, runtime.GOARCH)
	}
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
		return installTarball(ctx, appleRelease, path, log)
	}
	return installWheel(ctx, wheels[runtime.GOARCH], path, log)
}
