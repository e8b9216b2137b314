package notebook

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// LabOptions say how to serve JupyterLab. The zero value opens the lessons in a browser.
type LabOptions struct {
	Dir       string // the folder to show; "notebooks" in the clone of Trellis if empty
	Port      int    // the first free one from 8888 if 0
	NoBrowser bool   // only print the address
}

// Lab installs what is missing, then serves JupyterLab until it is shut down or ctx ends. The server listens on the
// loopback address only, and asks for a random token, which is part of the address that it prints on log.
func Lab(ctx context.Context, log io.Writer, options LabOptions) error {
	e, err := findEnvironment()
	if err != nil {
		return err
	}
	k, err := e.findKernel(ctx)
	if err != nil {
		return err
	}
	if options.Dir == "" {
		options.Dir = filepath.Join(k.checkout, "notebooks")
	}
	if info, err := os.Stat(options.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", options.Dir)
	}
	if err := Install(ctx, log); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(e.editorTools(), "gopls")); err != nil {
		fmt.Fprintln(log, "Building gopls meanwhile. In a few minutes, a kernel that is started or restarted will complete code.")
		building, stop := context.WithCancel(ctx)
		built := make(chan error)
		go func() {
			command := k.goCommand(building, "install", gopls)
			command.Env = append(command.Env, "GOBIN="+e.editorTools())
			_, err := output(command)
			if building.Err() != nil {
				err = nil // The next Lab goes on from Go's build cache.
			}
			built <- err
		}()
		defer func() {
			stop()
			if err := <-built; err != nil {
				fmt.Fprintf(log, "Cells have no completion: %v\n", err)
			}
		}()
	}
	return e.serve(ctx, log, options)
}

// gopls gives completion and help in the editor. Cells run without it, so nobody waits for it.
const gopls = "golang.org/x/tools/gopls@v0.23.0"

func (e environment) serve(ctx context.Context, log io.Writer, options LabOptions) error {
	args := []string{
		"-m", "jupyterlab", "--ip=127.0.0.1", "--allow-root", "-y", // With -y, one Ctrl-C stops it.
		"--MappingKernelManager.default_kernel_name=" + ipynb.KernelName, "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
	}
	if options.Port != 0 {
		args = append(args, fmt.Sprint("--port=", options.Port), "--ServerApp.port_retries=0")
	}
	if options.NoBrowser {
		args = append(args, "--no-browser")
	}
	command := e.jupyter(ctx, []string{"PATH=" + e.editorTools() + ":" + os.Getenv("PATH")}, args...)
	command.Dir, command.Stdout, command.Stderr = options.Dir, log, log
	stopGently(command)
	if err := command.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab: %w", err)
	}
	return nil
}
