//go:build integration

package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
)

func TestEachKindOfProblemIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bad.html")
	page := `<!DOCTYPE html><img alt="gone" src="gone.png"><div class="trellis-chart" style="width:600px">x</div>
		<script>console.error("logged"); throw new Error("thrown")</script>`
	if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
		t.Fatal(err)
	}
	problems := strings.Join(browser.Open(t, path).Problems(), "\n")
	for _, want := range []string{"does not load: gone", "request for file:", "chart is not drawn", "screen of 375", "logged", "thrown"} {
		if !strings.Contains(problems, want) {
			t.Errorf("no %q among:\n%s", want, problems)
		}
	}
}
