package browser

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// faults lists what is visibly wrong with the page.
const faults = `[
	...[...document.images].filter(image => !image.naturalWidth).map(image => "a picture does not load: " + image.alt),
	...[...document.querySelectorAll(".trellis-chart")].filter(chart => !chart.querySelector(".trellis-live svg text"))
		.map(chart => "a chart is not drawn: " + chart.querySelector("img")?.alt),
	...document.documentElement.scrollWidth > innerWidth ? ["the page is wider than a screen of " + innerWidth + " pixels"] : [],
]`

// Check opens the HTML file at path, and fails the test for each of its [Tab.Problems]. If TRELLIS_SCREENSHOTS names
// a folder, it also saves there how the page looks in light, in dark, on a phone and in print.
func Check(t testing.TB, path string) *Tab {
	t.Helper()
	tab := Open(t, path)
	for _, problem := range tab.Problems() {
		t.Errorf("%s: %s", filepath.Base(path), problem)
	}
	if dir := os.Getenv("TRELLIS_SCREENSHOTS"); dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			t.Fatal(err)
		}
		stem := filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".html"))
		tab.Screenshot(Phone, stem+"-phone.png")
		tab.Screenshot(Dark, stem+"-dark.png")
		tab.Screenshot(Light, stem+"-light.png")
		tab.Print(stem + ".pdf")
	}
	return tab
}

// Problems lists the page's console errors, its requests, the charts and pictures that it fails to draw,
// and whether it overflows a phone or a wide screen.
func (tab *Tab) Problems() (problems []string) {
	tab.t.Helper()
	for _, screen := range []Screen{Phone, Light} {
		tab.use(screen)
		problems = append(problems, Eval[[]string](tab, faults)...)
	}
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return append(problems, tab.problems...)
}

// Charts is the number of interactive charts that are drawn.
func (tab *Tab) Charts() int {
	tab.t.Helper()
	return Eval[int](tab, `document.querySelectorAll(".trellis-live svg").length`)
}
