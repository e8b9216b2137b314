package notebook

import (
	"context"
	"io"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/view"
)

// Install sets up all that notebooks need, in the cache folder and without root: JupyterLab in a Python environment of
// its own, the GoNB kernel, and the scripts that draw charts. It fetches and compiles what cells import, so that they
// need no network. It reports slow steps on log.
//
// It does only what is missing or out of date, which takes a second or two if nothing is. The kernel is pointed at the
// clone of Trellis that holds the working folder, or else the program.
func Install(ctx context.Context, log io.Writer) error {
	e, err := findEnvironment()
	if err != nil {
		return err
	}
	k, err := e.findKernel(ctx)
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(e.dir)
	if err != nil {
		return err
	}
	defer unlock()
	if err := e.installJupyter(ctx, log); err != nil {
		return err
	}
	if err := e.configureLab(); err != nil {
		return err
	}
	if err := k.install(ctx, log); err != nil {
		return err
	}
	return view.Install(ctx, log)
}

// CheckJupyter returns an error that names the cure unless JupyterLab is installed, at the pinned version, and starts.
func CheckJupyter(ctx context.Context) error {
	e, err := findEnvironment()
	if err != nil {
		return err
	}
	return e.checkJupyter(ctx)
}

// CheckKernel returns an error that names the cure unless the kernel is installed and points at this clone of Trellis.
func CheckKernel(ctx context.Context) error {
	e, err := findEnvironment()
	if err != nil {
		return err
	}
	k, err := e.findKernel(ctx)
	if err != nil {
		return err
	}
	return k.check()
}
