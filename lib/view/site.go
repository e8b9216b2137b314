package view

import (
	"context"
	"fmt"
	"html"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/output"
)

// A Site is a folder of pages that open offline. They share one copy of the chart library, which lies beside them;
// a page that is moved away from it keeps its charts as still pictures. Several goroutines may write to one Site.
// A file that Trellis did not write is never replaced: it is an error.
type Site struct{ Dir string }

const sharedScript = "charts.js"

// WritePage writes p as NAME.html, and each of its charts as an SVG file in the folder "charts", linked from its section.
func (s Site) WritePage(ctx context.Context, name string, p Page) error {
	if err := output.Page.Check(filepath.Join(s.Dir, name+".html")); err != nil {
		return err
	}
	p.Sections = slices.Clone(p.Sections)
	number := 0
	for i, section := range p.Sections {
		var links []Link
		for _, chart := range Stack(section.Views...).charts {
			number++
			file := path.Join("charts", fmt.Sprintf("%s-%d-%s.svg", name, number, slug(chart.title)))
			if err := output.Chart.WriteBytes(filepath.Join(s.Dir, file), []byte(chart.file())); err != nil {
				return err
			}
			links = append(links, Link{chart.title, file})
		}
		if links != nil {
			p.Sections[i].Views = append(slices.Clip(section.Views), Fold("These charts as SVG files", Links("", links...)))
		}
	}
	return s.WriteHTML(ctx, name, func(w io.Writer) error { return p.WriteHTML(ctx, w) })
}

// WriteHTML writes NAME.html from a function that ends in [Page.WriteHTML], such as a notebook's export.
func (s Site) WriteHTML(ctx context.Context, name string, write func(io.Writer) error) error {
	var whole strings.Builder
	if err := write(&whole); err != nil {
		return err
	}
	page := whole.String()
	if strings.Contains(page, scriptElement+">") {
		script, err := chartScript(ctx)
		if err != nil {
			return err
		}
		if err := output.Script.WriteBytes(filepath.Join(s.Dir, sharedScript), []byte(script)); err != nil {
			return err
		}
		page = strings.ReplaceAll(page, scriptElement+">"+script, scriptElement+` src="`+sharedScript+`">`)
		page = strings.Replace(page, "script-src ", "script-src 'self' file: ", 1)
	}
	return output.Page.WriteBytes(filepath.Join(s.Dir, name+".html"), []byte(page))
}

// scriptElement is how the template "interactive" opens its script.
const scriptElement = `<script data-trellis="echarts"`

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func slug(title string) string {
	return strings.Trim(fmt.Sprintf("%.40s", notInSlug.ReplaceAllString(strings.ToLower(title), "-")), "-")
}

// A drawing is a chart apart from any page.
type drawing struct {
	title, svg    string
	width, height int
}

// file is the chart under its title, in the light colours that a paper or a slide wants.
func (d drawing) file() string {
	const heading = 28
	width := max(d.width, int(font{size: 15}.width(d.title))+12)
	return strings.Map(legalInXML, fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+
		`<rect width="100%%" height="100%%" fill="%s"/><text x="6" y="19" font-family="sans-serif" font-size="14" font-weight="bold" fill="%s">%s</text>`+
		`<g transform="translate(0 %d)">%s</g></svg>`+"\n", width, d.height+heading, paper.light, ink.light, html.EscapeString(d.title), heading, d.svg))
}
