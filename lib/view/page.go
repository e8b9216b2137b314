package view

import (
	"context"
	_ "embed" // for the style sheet and the script
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/trellis/trellis/internal/assets"
)

// A Page is a report. Its Intro, like the Text of its sections, is prose as [Text] takes it.
type Page struct {
	Title, Intro string
	Sections     []Section
	Home         string // in a Site, the page that its header leads back to
}

// A Section is a heading, some prose and the views below them. Any of the three may be empty.
type Section struct {
	Title, Text string
	Views       []View
}

//go:embed page.css
var pageStyle string

//go:embed scroll.js
var scrollHints string

// WriteHTML writes p as one file that opens offline and fetches nothing. It follows the reader's light or dark theme,
// and suits a phone and a printer. If a view holds an error, WriteHTML returns it and writes nothing.
func (p Page) WriteHTML(ctx context.Context, w io.Writer) error {
	type section struct {
		Title, Text, Anchor string
		Body                template.HTML
	}
	page := struct {
		Title, Intro, Home string
		Style              template.CSS
		ScrollHints        template.JS
		Contents, Sections []section
		Licences, Script   template.HTML
	}{Title: p.Title, Intro: p.Intro, Home: p.Home, Style: template.CSS(pageColours() + pageStyle), ScrollHints: template.JS(scrollHints)}

	var hasCharts bool
	for i, s := range p.Sections {
		body, err := Stack(s.Views...).HTML()
		if err != nil {
			return fmt.Errorf("section %d of %q: %w", i+1, p.Title, err)
		}
		hasCharts = hasCharts || strings.Contains(string(body), `class="trellis-chart"`)
		page.Sections = append(page.Sections, section{s.Title, s.Text, fmt.Sprint("section-", i+1), body})
		if s.Title != "" {
			page.Contents = append(page.Contents, page.Sections[i])
		}
	}
	if len(page.Contents) < 3 {
		page.Contents = nil
	}
	if hasCharts {
		script, licence := interactive(ctx), echartsLicence(ctx)
		if script.err != nil {
			return script.err
		}
		if licence.err != nil {
			return licence.err
		}
		page.Script, page.Licences = script.html, licence.html
	}
	html, err := render("page", page, "").HTML()
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, string(html))
	return err
}

// pageColours gives the style sheet the colours of the pictures, so that their edges do not show.
func pageColours() string {
	const variables = ":root{--paper:%s;--ink:%s;--muted:%s;--rule:%s;--accent:%s}"
	return fmt.Sprintf(variables+"@media screen and (prefers-color-scheme:dark){"+variables+"}body{font-family:%s}\n",
		paper.light, ink.light, muted.light, rule.light, blue.light, paper.dark, ink.dark, muted.dark, rule.dark, blue.dark, fonts)
}

func echartsLicence(ctx context.Context) View {
	var texts []string
	for _, name := range []string{"NOTICE", "LICENSE", "licenses/LICENSE-d3"} {
		text, err := assets.ECharts.Read(ctx, name)
		if err != nil {
			return View{err: err}
		}
		texts = append(texts, string(text))
	}
	return render("licence", struct{ Title, Text string }{"It includes Apache ECharts, under this licence", strings.Join(texts, "\n")}, "")
}
