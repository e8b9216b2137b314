package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func TestExportWritesAPageBesideTheNotebook(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "a lesson")
	if err := ipynb.New(ipynb.Cell{Type: ipynb.Code, Source: "answer()"}).WriteFile(stem + ".ipynb"); err != nil {
		t.Fatal(err)
	}
	for flag, wantCode := range map[string]bool{"--no-code=false": true, "--no-code": false} {
		if status := execute(t.Context(), []string{"export", stem + ".ipynb", flag}, io.Discard, t.Output()); status != 0 {
			t.Fatalf("with %s, the exit status is %d", flag, status)
		}
		page, err := os.ReadFile(stem + ".html")
		if err != nil || !strings.Contains(string(page), "<h1>a lesson</h1>") || strings.Contains(string(page), "answer()") != wantCode {
			t.Errorf("with %s, got %v and:\n%s", flag, err, page)
		}
	}
}

func TestExportAndLabRefuseWrongUsage(t *testing.T) {
	for _, line := range []string{"export", "export a.ipynb --out a.ipynb", "export a.ipynb --save", "lab a b", "lab --port 70000"} {
		if status := execute(t.Context(), strings.Fields(line), io.Discard, io.Discard); status != 2 {
			t.Errorf("trellis %s exits with %d, want 2", line, status)
		}
	}
}
