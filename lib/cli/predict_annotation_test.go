package cli

import (
	"strings"
	"testing"
)

func TestPredictKeepsAnnotationAndPicksUncertainSentences(t *testing.T) {
	dir := namesModel(t)
	partial := columnFile(t, 1, "Mira/B-LOC left/? Oslo/?", "we/? saw/? Mira/O|B-LOC")
	got := succeed(t, "predict", dir, partial, "--keep")
	if !strings.Contains(got, "Mira B-LOC B-LOC") || !strings.Contains(got, "Oslo ? B-LOC") || strings.Contains(got, "PER") {
		t.Errorf("--keep gave\n%s", got)
	}

	// There is more than one chunk of it, and the model has seen all but one sentence.
	pool := columnFile(t, 3000, "Mira/O left/O Oslo/O", "Zed/O met/O Ana/O", "we/O saw/O Mira/O")
	lines := strings.Split(strings.TrimSpace(succeed(t, "predict", dir, pool, "--uncertain", "2", "--for", "doccano")), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], `"Zed met Ana"`) || !strings.Contains(lines[1], `"PER"`) {
		t.Errorf("--uncertain gave %q", lines)
	}
}
