// Package cells knows the Go in a notebook's cells, as GoNB reads it.
//
// GoNB copies the declarations of all the cells that have run into one file, main.go, and compiles that. A [History]
// keeps the same declarations, with the cells that they came from. From it a [Program] leads each line of main.go
// back to its cell, and an [Editor] completes code.
package cells

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A Cell is one run of a notebook's cell.
type Cell struct {
	Count int    // the number that Jupyter shows beside it
	ID    string // the same in every run of the cell; empty if the client sends none

	lines    []string
	commands [][]string // the words of each line that starts with %
	text     string     // the file that GoNB makes of this cell alone
	origins  []int      // for each line of text, its index in lines
	file     *ast.File  // as much of text as parses
	fault    *scanner.Error
}

var (
	mainLine  = regexp.MustCompile(`^(%main|%%$|%%[ \t])`)
	otherKind = regexp.MustCompile(`^(//gonb:)?%%\w`) // such as %%bash
)

// Read parses a cell's source.
func Read(source string, count int, id string) *Cell {
	c := &Cell{Count: count, ID: id, lines: strings.Split(source, "\n")}
	c.compose()
	var err error
	c.file, err = parser.ParseFile(token.NewFileSet(), "", c.text, parser.AllErrors)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		c.fault = faults[0]
	}
	return c
}

// compose writes what GoNB's createGoFileFromLines does, byte for byte.
func (c *Cell) compose() {
	var text strings.Builder
	write := func(origin int, lines ...string) {
		for _, line := range lines {
			text.WriteString(line + "\n")
			c.origins = append(c.origins, origin)
		}
	}
	write(0, "package main", "")
	inMain := false
	continued := false
	for i, line := range c.lines {
		bare := strings.TrimPrefix(line, "//gonb:")
		words := strings.Fields(bare)
		special := continued || len(bare) > 1 && (bare[0] == '%' || bare[0] == '!')
		continued = special && strings.HasSuffix(bare, `\`)
		switch {
		case otherKind.MatchString(c.lines[0]):
		case mainLine.MatchString(bare):
			write(i, "func main() {", "\tflag.Parse()")
			inMain = true
		case strings.HasPrefix(bare, "%exec ") && len(words) > 1:
			write(i, "func main() {", "\tflag.Parse()", "\t"+words[1]+"()", "}")
		case special && strings.HasPrefix(bare, "%"):
			c.commands = append(c.commands, words)
		case !special && !strings.HasPrefix(line, "package"):
			write(i, line)
		}
	}
	if inMain {
		write(len(c.lines)-1, "", "}")
	}
	c.text = text.String()
}

// Source is the cell as it was typed.
func (c *Cell) Source() string { return strings.Join(c.lines, "\n") }

// Sets reports whether the cell sets a variable of the environment with %env.
func (c *Cell) Sets(variable string) bool {
	return slices.ContainsFunc(c.commands, func(words []string) bool {
		return words[0] == "%env" && len(words) > 1 && strings.HasPrefix(words[1]+"=", variable+"=")
	})
}

// WithoutMain is the cell with its declarations alone, each on the line where it was.
func (c *Cell) WithoutMain() *Cell {
	lines := slices.Clone(c.lines)
	if main := c.main(); main != nil {
		first := c.place(offset(c.file, main.Pos())).line
		last := c.place(offset(c.file, main.End()) - 1).line
		clear(lines[first : last+1])
	}
	return Read(strings.Join(lines, "\n"), c.Count, c.ID)
}

func (c *Cell) main() *ast.FuncDecl {
	for _, node := range c.file.Decls {
		if function, ok := node.(*ast.FuncDecl); ok && nameOf(function) == "main" {
			return function
		}
	}
	return nil
}

// isRerunOf reports whether two runs are known to be of one cell.
func (c *Cell) isRerunOf(other *Cell) bool { return c.ID != "" && c.ID == other.ID }

func (c *Cell) String() string { return fmt.Sprintf("cell [%d]", c.Count) }

// A place is a byte of a cell. Its line and column count from 0.
type place struct {
	cell         *Cell
	line, column int
}

// place finds where a byte of the cell's text was typed.
func (c *Cell) place(at int) place {
	before := c.text[:min(at, len(c.text)-1)]
	line := c.origins[strings.Count(before, "\n")]
	start := strings.LastIndex(before, "\n") + 1
	if written, _, _ := strings.Cut(c.text[start:], "\n"); written != c.lines[line] {
		return place{c, line, len(c.lines[line])} // GoNB wrote this line itself.
	}
	return place{c, line, len(before) - start}
}

func (p place) String() string { return fmt.Sprintf("%v, line %d", p.cell, p.line+1) }

// offset counts the bytes of a file before a position.
func offset(file *ast.File, position token.Pos) int { return int(position - file.FileStart) }
