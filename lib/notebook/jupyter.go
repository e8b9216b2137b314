package notebook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/python"
)

// requirements pins what we call. Pip chooses the versions of their dependencies, to suit the user's Python.
var requirements = []string{"jupyterlab==4.6.7", "nbclient==0.11.0"}

// labSettings has JupyterLab follow the system's light or dark theme, number the lines of cells, and not ask to fetch news.
// It also waits for completions, which it would drop after one second.
const labSettings = `{
 "@jupyterlab/apputils-extension:themes": {"adaptive-theme": true},
 "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
 "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineNumbers": true, "lineWrap": false}},
 "@jupyterlab/completer-extension:manager": {"providerTimeout": 30000}
}
`

func (e environment) configureLab() error {
	return cache.WriteBytes(filepath.Join(e.venv(), "share/jupyter/lab/settings/overrides.json"), []byte(labSettings))
}

// receipt is the file that is written last, and so shows that an installation was finished.
func (e environment) receipt() string { return filepath.Join(e.venv(), "trellis-requirements.txt") }

func (e environment) checkJupyter(ctx context.Context) error {
	installed, err := os.ReadFile(e.receipt())
	if err != nil {
		return errors.New("JupyterLab is not installed: run `trellis setup`")
	}
	if string(installed) != strings.Join(requirements, "\n") {
		return errors.New("JupyterLab is not at the pinned version: run `trellis setup`")
	}
	// An upgrade of the system's Python leaves an environment without its interpreter or its packages.
	const probe = "import importlib.metadata as m; m.version('jupyterlab'); m.version('nbclient')"
	if _, err := output(e.jupyter(ctx, nil, "-c", probe)); err != nil {
		return fmt.Errorf("JupyterLab's Python is broken (%w): run `trellis setup`", err)
	}
	return nil
}

func (e environment) installJupyter(ctx context.Context, log io.Writer) error {
	if e.checkJupyter(ctx) == nil {
		return nil
	}
	interpreter, err := python.Find(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "Installing JupyterLab (about 250 MB) into %s\n", e.venv())
	if _, err := output(exec.CommandContext(ctx, interpreter, "-m", "venv", "--clear", e.venv())); err != nil {
		return fmt.Errorf("cannot make a Python environment (%w): on Debian and Ubuntu, install the package python3-venv", err)
	}
	pip := append([]string{"-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input"}, requirements...)
	if _, err := output(e.jupyter(ctx, nil, pip...)); err != nil {
		return fmt.Errorf("cannot install JupyterLab (%w): check the network, then run `trellis setup`", err)
	}
	return cache.WriteBytes(e.receipt(), []byte(strings.Join(requirements, "\n")))
}
