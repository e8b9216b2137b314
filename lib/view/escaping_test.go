package view_test

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

var awkwardWords = []string{`</script><s>"&lt;`, `=1+1|$x_1$\PRP$`}

func tableOf(word string) result.Table {
	run := sampleRun("a", 90, 1)
	run.Hardware = word
	return result.Table{
		Name: word, Title: word, Source: word, Notes: []string{word}, Claims: []result.Claim{{Text: word}},
		Columns: []result.Column{{Name: word, Measure: word, Corpus: word, PublishedOn: word, StandIn: true}},
		Rows: []result.Row{{Name: word, Label: word, Cells: []result.Cell{
			{Published: new(89.0), Recorded: &result.Figure{Mean: 90, Runs: []result.Run{run}}},
		}}},
	}
}

// everyViewOf draws one view of each kind, with word wherever a caller's text can go.
func everyViewOf(word string) []view.View {
	one, seven := []string{word}, slices.Repeat([]string{word}, 7)
	run := sampleRun(word, 90, 1)
	run.Corpus = word
	d := sampleDependencies(seven...)
	d.Relations = seven
	settings := []result.Setting{{Key: word, Value: word}}
	series := view.Series{Name: word, Values: []float64{1}}
	return []view.View{
		view.Text(word), view.Grid(one, [][]string{one}), view.Heat(word, one, one, [][]float64{{1}}),
		view.Bars(word, one, series), view.Lines(word, word, series), view.Compare(run), view.Table(tableOf(word)),
		view.Trellis(result.Tagging{Words: one, Tags: one, TagSet: one, Marginals: [][]float64{{1}}}),
		view.Transitions(result.Transitions{TagSet: one, Scores: [][]float64{{1}}}),
		view.Contrasts([]result.Contrast{{Words: one, Lines: []result.Reading{{Name: word, Spans: []corpus.Span{span(0, 1, word)}}}}}),
		view.Arcs(d), view.ArcMarginals(d), view.Tree(sampleConstituents(seven...)), view.CKY(sampleChart(seven...)),
		view.Steps(result.Derivation{{Stack: seven, Buffer: seven, Action: word, Builds: word}}),
		view.Beam(result.Beam{{{Action: word}}}),
		view.Means(word, []string{word, "b"}, [][]float64{{1, 2}, {3}}), view.Links(word, view.Link{Text: word, Target: word}),
		view.Diagram(result.Part{Name: word, Settings: settings, Parts: []result.Part{
			{Slot: "encoder", Name: word, Size: 1}, {Slot: "head", Name: word, Settings: settings},
		}}),
		view.Topic(word, word), view.Fold(word),
	}
}

var (
	embedded = regexp.MustCompile(`base64,([^"]*)"`)
	scripts  = regexp.MustCompile(`(?s)<script.*?</script>`)
	tags     = regexp.MustCompile(`<[^>]*>`)
)

// shown returns the texts that a reader sees in v: first that of its HTML, then each label in its pictures.
func shown(t *testing.T, v view.View) []string {
	t.Helper()
	markup, err := v.HTML()
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{html.UnescapeString(tags.ReplaceAllString(scripts.ReplaceAllString(string(markup), ""), ""))}
	for _, match := range embedded.FindAllStringSubmatch(string(markup), -1) {
		decoder := xml.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[1])))
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("a picture in %v is not XML: %v", v, err)
			}
			if text, ok := token.(xml.CharData); ok {
				texts = append(texts, string(text))
			}
		}
	}
	return texts
}

func TestAwkwardWordsStayTextInViews(t *testing.T) {
	for _, word := range awkwardWords {
		for _, v := range everyViewOf(word) {
			if !strings.Contains(strings.Join(shown(t, v), "\n"), word) {
				t.Errorf("%q is not shown in %v", word, v)
			}
			if markup, _ := v.HTML(); strings.Contains(string(markup), "<s>") {
				t.Errorf("%q became markup in %v", word, v)
			}
		}
	}
}

func TestCharactersThatXMLForbidsLeavePicturesWhole(t *testing.T) {
	word := "a\x00\x1b\xffb"
	for _, v := range []view.View{
		view.Heat("", []string{word}, []string{"x"}, [][]float64{{1}}), view.Bars("", []string{word}, view.Series{Values: []float64{1}}),
	} {
		if !slices.Contains(shown(t, v), "a���b") {
			t.Errorf("got the labels %q", shown(t, v))
		}
	}
}

func written(t *testing.T, table result.Table, format string) string {
	t.Helper()
	var out strings.Builder
	if err := view.WriteTable(&out, table, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAwkwardWordsStayTextInMarkdown(t *testing.T) {
	for _, word := range append([]string{"*a* [b](c) `d`", "1. - ~~e~~"}, awkwardWords...) {
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(written(t, tableOf(word), "md")), &page); err != nil {
			t.Fatal(err)
		}
		note := strings.ReplaceAll(word, "`d`", "<code>d</code>")
		for _, want := range []string{">" + word + "</td>", "<li>" + note + "</li>", "<h3>" + word + "</h3>"} {
			if !strings.Contains(html.UnescapeString(page.String()), want) {
				t.Errorf("no %q in:\n%s", want, &page)
			}
		}
	}
}

func TestAwkwardWordsStayTextInLaTeX(t *testing.T) {
	got := written(t, tableOf(`[$x_1$]|&%\`), "tex")
	if want := `{[}\$x\_1\${]}\textbar{}\&\%\textbackslash{} & \raggedleft 89.00`; !strings.Contains(got, want) || strings.Contains(got, "x_1") {
		t.Errorf("want %s in:\n%s", want, got)
	}
}

func TestASpreadsheetRunsNothingInCSV(t *testing.T) {
	records, err := csv.NewReader(strings.NewReader(written(t, tableOf(`=1+1,"`), "csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const word = `'=1+1,"`
	want := []string{word, word, word, word, "recorded", word, "false", "true", "90", "", "1", "60", "1", "", "6", word + ", cpu", ""}
	if len(records) != 3 || !slices.Equal(records[2], want) {
		t.Errorf("got %q, want the last to be %q", records, want)
	}
}

func TestJSONReadsBack(t *testing.T) {
	var table result.Table
	if err := json.Unmarshal([]byte(written(t, tableOf(awkwardWords[0]), "json")), &table); err != nil {
		t.Fatal(err)
	}
	if row := table.Rows[0]; row.Label != awkwardWords[0] || row.Cells[0].Recorded.Mean != 90 {
		t.Errorf("got %+v", row)
	}
}

func TestATerminalObeysNothingInText(t *testing.T) {
	if got := written(t, tableOf("a\x1b[2J\rb"), "text"); strings.ContainsAny(got, "\x1b\r") {
		t.Errorf("got %q", got)
	}
}
