//go:build integration

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
)

func TestTheComparisonOpensOffline(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	if said := succeed(t, "compare", "--data", "toy", "--out", path); !strings.Contains(said, "bilstm SLL") || !strings.Contains(said, "synthetic") {
		t.Errorf("it printed %s", said)
	}
	if tab := browser.Check(t, path); tab.Charts() < 3 || !strings.Contains(tab.Text(), "synthetic") {
		t.Errorf("%d charts, and the text %s", tab.Charts(), tab.Text())
	}
}

func TestTheRecordedResultsOpenOffline(t *testing.T) {
	if tab := browser.Check(t, strings.TrimSpace(succeed(t, "report", "--out", t.TempDir()))); tab.Charts() < 7 {
		t.Errorf("%d charts", tab.Charts())
	}
}
