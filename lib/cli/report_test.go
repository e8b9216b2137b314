//go:build integration

package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
)

func TestTheComparisonOpensOffline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	if said := succeed(t, "compare", "--data", "toy", "--out", path); !strings.Contains(said, "bilstm SLL") || !strings.Contains(said, "synthetic") || !strings.Contains(said, "none: one seed") {
		t.Errorf("it printed %s", said)
	}
	if tab := browser.Check(t, path); tab.Charts() < 3 || !strings.Contains(tab.Text(), "synthetic") {
		t.Errorf("%d charts, and the text %s", tab.Charts(), tab.Text())
	}
}

func TestTheRecordedResultsOpenOffline(t *testing.T) {
	dir := filepath.Dir(succeed(t, "report", "--out", t.TempDir()))
	if tab := browser.Check(t, filepath.Join(dir, "wll-vs-sll.html")); tab.Charts() < 3 || strings.Contains(tab.Text(), "`") {
		t.Errorf("%d charts, and the text %s", tab.Charts(), tab.Text())
	}
	pages := []string{filepath.Join(dir, "index.html")}
	if os.Getenv("TRELLIS_FULL") == "1" {
		pages = must(filepath.Glob(filepath.Join(dir, "*.html")))
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) { browser.Check(t, page) })
	}
}
