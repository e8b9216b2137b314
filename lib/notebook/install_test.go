package notebook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/cache"
)

func wantError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChecksOfAnEmptyCacheNameTheCure(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	wantError(t, CheckJupyter(t.Context()), "JupyterLab is not installed", "trellis setup")
	wantError(t, CheckKernel(t.Context()), "kernel is not installed", "trellis setup")
}

func TestInstallNamesWhatTheMachineLacks(t *testing.T) {
	t.Setenv("TRELLIS_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	wantError(t, Install(t.Context(), t.Output()), "compiled by Go")
	wantError(t, environment{t.TempDir()}.installJupyter(t.Context(), t.Output()), "Python 3.10")
}

func TestAMovedCheckoutIsNoticed(t *testing.T) {
	k := kernel{environment{t.TempDir()}, "/old place", "/go"}
	spec, err := k.spec()
	must(t, err)
	must(t, cache.WriteBytes(k.specPath(), spec))
	must(t, os.MkdirAll(k.tools(), 0o755))
	for _, tool := range []string{"trellis-kernel", "gonb", "goimports", "trellis-charts"} {
		must(t, os.WriteFile(filepath.Join(k.tools(), tool), nil, 0o755))
	}
	must(t, k.check())
	k.checkout = "/new place"
	wantError(t, k.check(), "another folder than /new place", "trellis setup")
}
