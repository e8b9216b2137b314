//go:build !(linux && amd64)

package xla

import (
	"errors"
	"io"
)

// InstallCUDA fails on this platform, which has no CUDA plugin.
func InstallCUDA(io.Writer) error {
	return errors.New("the CUDA plugin exists only for Linux on x86-64")
}
