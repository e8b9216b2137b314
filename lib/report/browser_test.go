//go:build integration

package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
)

func TestTheManualIsSearchedOffline(t *testing.T) {
	tab := browser.Check(t, filepath.Join(manualSite(t).Dir, "manual-parts.html"))
	tab.Click(".manual input")
	tab.Type("PARTIAL annotation\r")
	tab.Click("#found mark") // This waits for the index to open.
	if first := browser.Eval[string](tab, `document.querySelector("#found a").href`); !strings.HasSuffix(first, "/manual-adapting.html#partial-annotation") {
		t.Errorf("the first result is %s", first)
	}
	tab.Click(".manual input")
	tab.Type(" <b>(")
	if text := tab.Text(); !strings.Contains(text, "all of these words: none") {
		t.Errorf("a search for what no page holds gives %s", text)
	}
}
