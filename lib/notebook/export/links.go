package export

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A sourceFile is code that the notebook links to. The page carries it, since it may be read far from the clone.
type sourceFile struct {
	Path, Anchor string
	Code         []token
}

var sourceExtensions = []string{".go", ".c", ".h"}

// relink keeps a link to a file from being dead. It leads to the file's page, or to the page's own copy of a source file;
// otherwise it becomes text that names the file.
func (c *converter) relink(link *ast.Link, source []byte) {
	target, err := url.Parse(string(link.Destination))
	if err != nil || target.Scheme != "" || target.Host != "" || target.Path == "" || path.Ext(target.Path) == ".html" {
		return
	}
	name := path.Clean(target.Path)
	if page, found := c.Pages[name]; found {
		link.Destination = []byte((&url.URL{Path: page, Fragment: target.Fragment}).String())
		return
	}
	if anchor, found := c.carry(name); found {
		link.Destination = []byte("#" + anchor)
		return
	}
	parent := link.Parent()
	namesIt := strings.Contains(textOf(link, source), path.Base(name))
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	if !namesIt {
		parent.InsertBefore(parent, link, ast.NewString([]byte(" ("+name+")")))
	}
	parent.RemoveChild(parent, link)
}

// carry adds a source file to the page, once.
func (c *converter) carry(name string) (anchor string, found bool) {
	if i := slices.IndexFunc(c.sources, func(s sourceFile) bool { return s.Path == name }); i >= 0 {
		return c.sources[i].Anchor, true
	}
	if c.NoCode || !slices.Contains(sourceExtensions, path.Ext(name)) {
		return "", false
	}
	content, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		return "", false
	}
	anchor = fmt.Sprint("source-", len(c.sources)+1)
	c.sources = append(c.sources, sourceFile{name, anchor, highlight(string(content))})
	return anchor, true
}

// anchorOf is the name by which Jupyter lets a link lead to a heading.
func anchorOf(heading *ast.Heading, source []byte) []byte {
	return []byte(strings.ReplaceAll(textOf(heading, source), " ", "-"))
}

func textOf(node ast.Node, source []byte) string {
	var all strings.Builder
	for _, text := range nodesIn[*ast.Text](node) {
		all.Write(text.Value(source))
	}
	return all.String()
}
