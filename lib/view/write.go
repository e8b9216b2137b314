package view

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// WriteTable writes t in a format: "text" for a terminal, "json", "csv" with a record for each figure, "md" for
// Markdown, "tex" for a LaTeX fragment that needs no package, or "html" for a whole Page.
func WriteTable(w io.Writer, t result.Table, format string) error {
	if err := checkTable(t); err != nil {
		return err
	}
	t = t.WithMeans()
	switch format {
	case "text":
		return writeDocument(w, t, terminal)
	case "md":
		return writeDocument(w, t, markdown)
	case "tex":
		return writeDocument(w, t, latex)
	case "csv":
		return writeCSV(w, t)
	case "json":
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(t)
	case "html":
		page := Page{Title: cmp.Or(t.Title, t.Name), Sections: []Section{{Views: []View{Table(t)}}}}
		return page.WriteHTML(context.Background(), w)
	default:
		return fmt.Errorf("unknown format %q: the formats are text, json, csv, md, tex and html", format)
	}
}

// A dialect is a text format. Each function escapes what it is given.
type dialect struct {
	heading, paragraph func(string) string
	table              func(grid) string
}

var terminal = dialect{
	heading: oneLine,
	paragraph: func(text string) string {
		return respell(text, oneLine, func(code string) string { return "'" + oneLine(code) + "'" })
	},
	table: grid.String,
}

func writeDocument(w io.Writer, t result.Table, d dialect) error {
	blocks := []string{d.heading(cmp.Or(t.Title, t.Name))}
	for _, g := range append(figureGrids(t), claimGrid(t.Claims, t.Untested)) {
		if g.Rows != nil {
			blocks = append(blocks, d.table(g))
		} else if g.Title != "" {
			blocks = append(blocks, d.paragraph(g.Title))
		}
		if g.Caption != "" {
			blocks = append(blocks, d.paragraph(g.Caption))
		}
	}
	var notes []string
	for _, n := range tableNotes(t) {
		notes = append(notes, d.paragraph(n))
	}
	if notes != nil {
		blocks = append(blocks, strings.Join(notes, "\n"))
	}
	_, err := fmt.Fprintln(w, strings.Join(blocks, "\n\n"))
	return err
}
