package notebook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// LabOptions say how to serve JupyterLab. The zero value opens the lessons in a browser.
type LabOptions struct {
	Dir       string // the folder to show, which gets a copy of the lessons if it is new or empty; the clone's own if ""
	Port      int    // the first free one from 8888 if 0
	NoBrowser bool   // only print the address
}

// Lab installs what is missing, then serves JupyterLab until it is shut down or ctx ends. The server listens on the
// loopback address only, and asks for a random token, which is part of the address that it prints on log.
// In its terminals and cells, the command trellis is this program.
func Lab(ctx context.Context, log io.Writer, options LabOptions) error {
	e, err := findEnvironment()
	if err != nil {
		return err
	}
	k, err := e.findKernel(ctx)
	if err != nil {
		return err
	}
	root, start, err := prepareFolder(k.checkout, options.Dir, log)
	if err != nil {
		return err
	}
	if err := Install(ctx, log); err != nil {
		return err
	}
	return e.serve(ctx, log, root, start, options)
}

// serve shows the files under root, and opens its folder start.
func (e environment) serve(ctx context.Context, log io.Writer, root, start string, options LabOptions) error {
	bin, err := linkProgram()
	if err != nil {
		return err
	}
	defer os.RemoveAll(bin)
	args := []string{
		"-m", "jupyterlab", "--ip=127.0.0.1", "--allow-root", "-y", // With -y, one Ctrl-C stops it.
		"--MappingKernelManager.default_kernel_name=" + ipynb.KernelName, "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
		// Left to itself, Jupyter may start a login shell, whose profile sets PATH anew.
		"--ServerApp.terminado_settings", "shell_command=" + cmp.Or(os.Getenv("SHELL"), "sh"),
	}
	if start != "" {
		args = append(args, "--FileContentsManager.preferred_dir="+start)
	}
	if options.Port != 0 {
		args = append(args, fmt.Sprint("--port=", options.Port), "--ServerApp.port_retries=0")
	}
	if options.NoBrowser {
		args = append(args, "--no-browser")
	}
	command := e.jupyter(ctx, []string{"PATH=" + bin + ":" + os.Getenv("PATH")}, args...)
	command.Dir, command.Stdout, command.Stderr = root, log, log
	stopGently(command)
	if err := command.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab: %w", err)
	}
	return nil
}

// linkProgram makes a temporary folder in which trellis is a link to this program, whatever its name and place.
func linkProgram() (dir string, err error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp("", "trellis-lab"); err != nil {
		return "", err
	}
	return dir, os.Symlink(program, filepath.Join(dir, "trellis"))
}
