// Package view draws results: charts, tables, trellises, trees and whole pages.
//
// Each function turns plain values, most of them from package result, into a [View]: a piece of HTML that needs
// nothing outside itself. A notebook cell shows it, and a [Page] gathers several into one file that opens offline.
//
// Every view keeps three promises. The caller's text stays text, whatever characters it holds. It reads in light and
// dark themes, and never by colour alone. And it needs no script or style sheet: pictures are SVG inside an img
// element, which even an untrusted notebook shows. Where [Interactive] has been shown, charts come alive.
package view

import (
	_ "embed" // for the templates and scripts
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"strings"
)

// A View is a piece of self-contained HTML, or the error that was met while drawing it. The zero View is empty.
type View struct {
	html   template.HTML
	text   string
	charts []drawing
	err    error
}

// HTML returns the markup of v, or why it could not be drawn.
func (v View) HTML() (template.HTML, error) { return v.html, v.err }

// String is what a terminal can show of v: its text and tables, and a description of each picture.
func (v View) String() string {
	if v.err != nil {
		return v.err.Error()
	}
	return v.text
}

// Stack sets views one below another. It carries the errors of them all.
func Stack(views ...View) View {
	var (
		html   strings.Builder
		texts  []string
		charts []drawing
		errs   []error
	)
	for _, v := range views {
		html.WriteString(string(v.html))
		errs, charts = append(errs, v.err), append(charts, v.charts...)
		if v.text != "" {
			texts = append(texts, v.text)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return View{err: err}
	}
	return View{html: template.HTML(html.String()), text: strings.Join(texts, "\n\n"), charts: charts}
}

// Markup makes a view of HTML that the caller vouches for. Nothing in it is escaped.
func Markup(html template.HTML) View { return View{html: html} }

// Text is prose. A blank line starts a paragraph, and `backticks` mark code; all else is shown as it is.
func Text(text string) View { return render("text", prose(text), text) }

// note is small print under a table or a picture.
func note(text string) View {
	if text == "" {
		return View{}
	}
	return render("note", text, text)
}

// remark is a note that we wrote, in which `backticks` mark code. Words from a corpus go in a plain note.
func remark(text string) View { return render("remark", phrases(text), text) }

// A phrase is plain text and the code that follows it.
type phrase struct{ Text, Code string }

var (
	blankLine  = regexp.MustCompile(`\n\s*\n`)
	backticked = regexp.MustCompile("`([^`\\s][^`\n]*)`")
)

// prose splits text into paragraphs of phrases.
func prose(text string) (paragraphs [][]phrase) {
	for _, paragraph := range blankLine.Split(strings.TrimSpace(text), -1) {
		if paragraph != "" {
			paragraphs = append(paragraphs, phrases(paragraph))
		}
	}
	return paragraphs
}

func phrases(paragraph string) (all []phrase) {
	done := 0
	for _, at := range backticked.FindAllStringSubmatchIndex(paragraph, -1) {
		all = append(all, phrase{paragraph[done:at[0]], paragraph[at[2]:at[3]]})
		done = at[1]
	}
	return append(all, phrase{Text: paragraph[done:]})
}

// respell writes a paragraph in a text format, given how that spells plain text and code.
func respell(paragraph string, plain, code func(string) string) string {
	var out strings.Builder
	for _, p := range phrases(paragraph) {
		if out.WriteString(plain(p.Text)); p.Code != "" {
			out.WriteString(code(p.Code))
		}
	}
	return out.String()
}

//go:embed views.html
var templateSource string

// templates holds all the HTML of the package, and so is the one place where text is escaped for it.
var templates = template.Must(template.New("").Funcs(template.FuncMap{"prose": prose}).Parse(templateSource))

// render fills the template called name. text is the view's form for a terminal.
func render[T any](name string, data T, text string) View {
	var html strings.Builder
	if err := templates.ExecuteTemplate(&html, name, data); err != nil {
		return View{err: err}
	}
	return View{html: template.HTML(html.String()), text: text}
}

// failf is the view of something that cannot be drawn.
func failf(format string, args ...any) View { return View{err: fmt.Errorf(format, args...)} }
