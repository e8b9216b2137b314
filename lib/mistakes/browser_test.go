//go:build integration

package mistakes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trellis/trellis/internal/browser"
	"github.com/trellis/trellis/lib/internal/modeltest"
)

func TestThePageSearchesAndFilters(t *testing.T) {
	var page strings.Builder
	modeltest.Must(0, byHand().Page().WriteHTML(t.Context(), &page))
	tab := browser.Check(t, modeltest.File(t, "errors.html", page.String()))
	const search = `(() => {
		const controls = document.querySelector(".trellis-search").firstElementChild;
		controls.querySelectorAll("input, select").forEach((control, i) => control.value = %q.split("|")[i] || control.options?.[0].value || "");
		controls.querySelector("input").dispatchEvent(new Event("input", {bubbles: true}));
		return document.querySelectorAll(".trellis-entry:not([hidden])").length;
	})()`
	for choices, want := range map[string]int{
		"": 2, "ZOË": 2, "zoë york": 1, "|missed": 2, "|missed|PER": 1, "|boundary|PER": 0, "|||only second": 1, "|||both": 0,
	} {
		if got := browser.Eval[int](tab, fmt.Sprintf(search, choices)); got != want {
			t.Errorf("%q shows %d sentences", choices, got)
		}
	}
}
