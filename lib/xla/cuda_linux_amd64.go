package xla

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/gomlx/go-xla/pkg/installer"
)

// InstallCUDA puts the CUDA 13 plugin and NVIDIA's libraries into the cache, unless they are there.
// From then on Open prefers the GPU.
func InstallCUDA(log io.Writer) error {
	path, err := cudaPlugin()
	if err != nil {
		return err
	}
	if !installer.HasNvidiaGPU() {
		return errors.New("no NVIDIA GPU was found: install its driver, and check that nvidia-smi lists the card")
	}
	if exists(path) {
		return nil
	}
	fmt.Fprintf(log, "Installing the XLA CUDA plugin and NVIDIA's libraries (a few GB, under NVIDIA's licences) in %s\n", filepath.Dir(path))
	return installer.CudaAutoInstall(filepath.Dir(filepath.Dir(path)), false, installer.Normal)
}
