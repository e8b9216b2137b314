//go:build integration

package classroom_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
	"github.com/trellis/trellis/internal/cache"
)

func TestFeedbackOpensOffline(t *testing.T) {
	key, reports, _ := gradeClass(t)
	path := filepath.Join(t.TempDir(), "feedback.html")
	if err := cache.Write(path, func(w io.Writer) error { return key.WriteFeedback(t.Context(), w, reports[0]) }); err != nil {
		t.Fatal(err)
	}
	if text := browser.Check(t, path).Text(); !strings.Contains(text, "0.5 of 2.5 points") || !strings.Contains(text, hostile) {
		t.Errorf("the page reads:\n%s", text)
	}
}
