package classroom

import (
	"context"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/trellis/trellis/lib/view"
)

// WriteFeedback writes one student's report as a page that opens offline.
func (k *Key) WriteFeedback(ctx context.Context, w io.Writer, r Report) error {
	page := view.Page{Title: k.Title, Intro: r.Student + ": not graded."}
	summary := view.Section{Text: strings.Join(r.Notes, "\n\n")}
	var rows [][]string
	var details []view.Section
	for _, m := range r.Marks {
		sign := "✗ "
		if m.Status == Passed {
			sign = "✓ "
		}
		rows = append(rows, []string{m.Name, sign + string(m.Status), fmt.Sprint(m.Earned), fmt.Sprint(m.Points)})
		if m.Status != Blank && (m.Status != Passed || m.Score != nil) {
			details = append(details, view.Section{Title: m.Name, Views: []view.View{verbatim(m.Details())}})
		}
	}
	for _, a := range r.Answers {
		rows = append(rows, []string{a.Name, a.state() + "; a person marks it", "", fmt.Sprint(a.Points)})
		if a.Text != "" {
			details = append(details, view.Section{Title: a.Name, Text: "Your answer:", Views: []view.View{verbatim(a.Text)}})
		}
	}
	if r.Marks != nil {
		page.Intro = fmt.Sprintf("%s: %g of %g points for the code.", r.Student, r.Earned, r.Points)
		summary.Views = []view.View{view.Grid([]string{"Exercise", "Outcome", "Earned", "Points"}, rows)}
	}
	page.Sections = append([]view.Section{summary}, details...)
	return page.WriteHTML(ctx, w)
}

func verbatim(text string) view.View {
	return view.Markup(template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>"))
}
