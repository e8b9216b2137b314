// Package export turns a notebook into one HTML file that opens offline: its prose with typeset mathematics,
// its code, and its outputs with interactive charts. It also converts a Markdown file, as a [Document].
//
// HTML in a notebook's Markdown and outputs goes into the page as it is, scripts included. The page may fetch nothing,
// but export only a notebook that you would trust in Jupyter.
package export

import (
	"cmp"
	"context"
	_ "embed" // for the templates
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/view"
)

// Options say how to export a notebook.
type Options struct {
	Title  string // for a notebook that does not start with a "# " heading
	Dir    string // where the pictures and the source files that its Markdown names are
	NoCode bool   // show the cells' outputs, but not their source

	// In a site.
	Home  string            // the page that the header leads back to
	Pages map[string]string // the page that stands for each file that the Markdown may link to, by its path from Dir
	After view.View         // follows the notebook, such as links to the next one
}

var (
	//go:embed export.html
	templateSource string
	templates      = template.Must(template.New("").Parse(templateSource))

	heading = regexp.MustCompile(`^\s*# +(.+?)[ #\r]*(\n|$)`)
)

// HTML writes n as a page. Mathematics that KaTeX cannot typeset, and a missing picture, are errors that name their cell.
func HTML(ctx context.Context, w io.Writer, n *ipynb.Notebook, options Options) error {
	var body content
	title, prose := cmp.Or(options.Title, "Notebook"), converter{Options: options}
	for i, source := range n.Cells {
		if found := heading.FindStringSubmatch(string(source.Source)); i == 0 && source.Type == ipynb.Markdown && found != nil {
			title, source.Source = found[1], source.Source[len(found[0]):]
		}
		c, err := convertCell(ctx, source, &prose, options.NoCode)
		if err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
		body.Cells = append(body.Cells, c)
	}
	body.Sources = prose.sources
	var err error
	if body.Maths, err = prose.katex.assets(ctx); err != nil {
		return err
	}
	cells, err := body.view()
	if err != nil {
		return err
	}
	section := view.Section{Views: []view.View{cells, options.After}}
	return view.Page{Title: title, Home: options.Home, Sections: []view.Section{section}}.WriteHTML(ctx, w)
}

// content is what the template takes.
type content struct {
	Cells   []cell
	Sources []sourceFile
	Maths   mathsAssets
}

func (c content) view() (view.View, error) {
	var html strings.Builder
	err := templates.Execute(&html, c)
	return view.Markup(template.HTML(html.String())), err
}

// A cell is a notebook's cell as the template takes it.
type cell struct {
	Prose   template.HTML
	Code    []token
	Outputs []output
}

func convertCell(ctx context.Context, source ipynb.Cell, prose *converter, noCode bool) (c cell, err error) {
	switch source.Type {
	case ipynb.Markdown:
		c.Prose, err = prose.convert(ctx, string(source.Source), source.Attachments)
	case ipynb.Raw:
		c.Outputs = []output{{Text: string(source.Source)}}
	case ipynb.Code:
		if !noCode {
			c.Code = highlight(strings.TrimRight(string(source.Source), "\n"))
		}
		c.Outputs, err = convertOutputs(ctx, source.Outputs, prose)
	}
	return c, err
}
