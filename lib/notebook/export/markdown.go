package export

import (
	"context"
	"fmt"
	"html/template"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

var markdown = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))

// A converter turns the Markdown of one notebook into HTML.
type converter struct {
	Options
	katex   katex
	sources []sourceFile // that it has met links to
}

func (c *converter) convert(ctx context.Context, source string, attachments map[string]ipynb.Bundle) (template.HTML, error) {
	source, formulas := liftMaths(source)
	document := markdown.Parser().Parse(text.NewReader([]byte(source)))
	for _, heading := range nodesIn[*ast.Heading](document) {
		heading.SetAttributeString("id", anchorOf(heading, []byte(source)))
	}
	rendered, err := c.render(document, []byte(source), attachments)
	if err != nil {
		return "", err
	}
	page, err := restoreMaths(rendered, formulas, func(f formula) (string, error) { return c.katex.typeset(ctx, f) })
	return template.HTML(page), err
}

// render writes parsed Markdown as HTML whose links and pictures work away from the source.
func (c *converter) render(document ast.Node, source []byte, attachments map[string]ipynb.Bundle) (string, error) {
	for _, link := range nodesIn[*ast.Link](document) {
		c.relink(link, source)
	}
	for _, picture := range nodesIn[*ast.Image](document) {
		if err := c.embed(picture, attachments); err != nil {
			return "", err
		}
	}
	var out strings.Builder
	err := markdown.Renderer().Render(&out, source, document)
	return out.String(), err
}

func nodesIn[T ast.Node](node ast.Node) (found []T) {
	if match, ok := node.(T); ok {
		found = append(found, match)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		found = append(found, nodesIn[T](child)...)
	}
	return found
}

// embed puts a picture's content into the page. One on the web becomes a link, since the page fetches nothing.
func (c *converter) embed(picture *ast.Image, attachments map[string]ipynb.Bundle) error {
	name := string(picture.Destination)
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	switch attachment, attached := strings.CutPrefix(name, "attachment:"); {
	case strings.HasPrefix(name, "data:"):
	case attached:
		if picture.Destination = []byte(pictureIn(attachments[attachment])); len(picture.Destination) == 0 {
			return fmt.Errorf("the cell has no attached picture %q", attachment)
		}
	case strings.Contains(name, "://"):
		link := ast.NewLink()
		link.Destination = picture.Destination
		for picture.HasChildren() {
			link.AppendChild(link, picture.FirstChild())
		}
		if !link.HasChildren() {
			link.AppendChild(link, ast.NewString(picture.Destination))
		}
		picture.Parent().ReplaceChild(picture.Parent(), picture, link)
	default:
		kind := mime.TypeByExtension(filepath.Ext(name))
		if !strings.HasPrefix(kind, "image/") {
			return fmt.Errorf("%s is not a picture", name)
		}
		content, err := os.ReadFile(filepath.Join(c.Dir, name))
		if err != nil {
			return err
		}
		picture.Destination = []byte(dataURL(kind, content))
	}
	return nil
}
