package export

import (
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/view"
)

func TestADocumentHasGitHubsAnchorsAndPassagesWithoutMarkup(t *testing.T) {
	const source = "# Parts\n\nSet $A/$B in\n[the *guide*](guide.md#top).\n\n" +
		"## A run's `--out`\n\n| a | b |\n|---|---|\n| c | d |\n\n" +
		"### A run's `--out`\n\n```go main.go\nif a < b {}\n```\n"
	document, err := Markdown([]byte(source), Options{Pages: map[string]string{"guide.md": "guide.html"}})
	if err != nil {
		t.Fatal(err)
	}
	want := []Passage{
		{Text: "Set $A/$B in the guide.", Links: []view.Link{{Text: "the guide", Target: "guide.md#top"}}},
		{Heading: "A run's --out", Anchor: "a-runs---out", Level: 2, Text: "a b c d"},
		{Heading: "A run's --out", Anchor: "a-runs---out-1", Level: 3, Text: "if a < b {}"},
	}
	if document.Title != "Parts" || !reflect.DeepEqual(document.Passages, want) {
		t.Errorf("got %q, with %+v", document.Title, document.Passages)
	}
	html, err := document.Body.HTML()
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{`href="guide.html#top"`, `<h3 id="a-runs---out-1">`, `<span class="keyword">if</span> a &lt; b`, "$A/$B"} {
		if !strings.Contains(string(html), part) {
			t.Errorf("%s is not in %s", part, html)
		}
	}
}
