package export

import (
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/trellis/trellis/lib/view"
)

// A Document is a Markdown file, ready to go on a page. Unlike a notebook's prose it has no mathematics,
// and its headings have the anchors that GitHub gives them.
type Document struct {
	Title    string    // the heading that it starts with, or else that of the options
	Body     view.View // all but that heading
	Passages []Passage
}

// A Passage is the part of a document from one heading to the next. The first has no heading.
type Passage struct {
	Heading, Anchor string
	Level           int
	Text            string      // without markup
	Links           []view.Link // as the Markdown has them
}

// Markdown converts a Markdown file. Of the options, it reads Title, Dir and Pages.
func Markdown(source []byte, options Options) (Document, error) {
	d := Document{Title: options.Title}
	root := markdown.Parser().Parse(text.NewReader(source))
	if title, ok := root.FirstChild().(*ast.Heading); ok && title.Level == 1 {
		d.Title = textOf(title, source)
		root.RemoveChild(root, title)
	}
	d.Passages = splitAtHeadings(root, source)
	if err := highlightGo(root, source); err != nil {
		return d, err
	}
	prose := converter{Options: options}
	html, err := prose.render(root, source, nil)
	if err != nil {
		return d, err
	}
	d.Body, err = content{Cells: []cell{{Prose: template.HTML(html)}}, Sources: prose.sources}.view()
	return d, err
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)

// splitAtHeadings lists a document's passages, and gives each heading its anchor.
func splitAtHeadings(root ast.Node, source []byte) []Passage {
	passages := []Passage{{}}
	seen := map[string]int{}
	for block := root.FirstChild(); block != nil; block = block.NextSibling() {
		heading, ok := block.(*ast.Heading)
		if !ok {
			passages[len(passages)-1].add(block, source)
			continue
		}
		title := textOf(heading, source)
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
		anchor := name
		if seen[name] > 0 {
			anchor = fmt.Sprint(name, "-", seen[name])
		}
		seen[name]++
		heading.SetAttributeString("id", []byte(anchor))
		passages = append(passages, Passage{Heading: title, Anchor: anchor, Level: heading.Level})
	}
	return passages
}

func (p *Passage) add(block ast.Node, source []byte) {
	p.Text = strings.Join(strings.Fields(p.Text+" "+plainText(block, source)), " ")
	for _, link := range nodesIn[*ast.Link](block) {
		p.Links = append(p.Links, view.Link{Text: textOf(link, source), Target: string(link.Destination)})
	}
}

// plainText is the words of a node, code included, with a space between lines and between the cells of a table.
func plainText(node ast.Node, source []byte) string {
	switch node := node.(type) {
	case *ast.Text:
		if node.SoftLineBreak() || node.HardLineBreak() {
			return string(node.Value(source)) + " "
		}
		return string(node.Value(source))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return string(node.Lines().Value(source))
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plainText(child, source))
	}
	if node.Type() == ast.TypeBlock {
		all.WriteString(" ")
	}
	return all.String()
}

// highlightGo replaces each block of Go with HTML that colours it as a cell is coloured.
func highlightGo(root ast.Node, source []byte) error {
	for _, block := range nodesIn[*ast.FencedCodeBlock](root) {
		if string(block.Language(source)) != "go" {
			continue
		}
		var html strings.Builder
		if err := templates.ExecuteTemplate(&html, "code", highlight(string(block.Lines().Value(source)))); err != nil {
			return err
		}
		coloured := ast.NewString([]byte(html.String()))
		coloured.SetCode(true) // The renderer writes it as it is.
		block.Parent().ReplaceChild(block.Parent(), block, coloured)
	}
	return nil
}
