package view

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// A canvas collects SVG shapes, in pixels from the top left. Later shapes cover earlier ones.
type canvas struct{ shapes strings.Builder }

// A font says how text is set. Its zero value is centred, in ink, at the usual size.
type font struct {
	size   float64
	colour colour
	anchor string // "start" or "end"; the text is centred otherwise
	bold   bool
	halo   bool    // clears the lines behind the text
	angle  float64 // clockwise, in degrees
}

const usualSize = 13

// A pen says how a line is drawn.
type pen struct {
	colour colour
	width  float64
	dashes string // as in stroke-dasharray
}

func (p pen) attributes() string {
	if p.width == 0 {
		return ""
	}
	attributes := fmt.Sprintf(` stroke="%s" stroke-width="%s"`, p.colour.light, px(p.width))
	if p.dashes != "" {
		attributes += ` stroke-dasharray="` + p.dashes + `"`
	}
	return attributes
}

// A box is a rectangle.
type box struct{ x, y, width, height float64 }

func boxAround(x, y, width, height float64) box { return box{x - width/2, y - height/2, width, height} }

// text writes s with the middle of its height at y. It is the one place where text is escaped for SVG.
func (c *canvas) text(x, y float64, s string, f font) {
	var attributes string
	if f.size != 0 {
		attributes += ` font-size="` + px(f.size) + `"`
	}
	if f.colour != (colour{}) {
		attributes += ` fill="` + f.colour.light + `"`
	}
	if f.anchor != "" {
		attributes += ` text-anchor="` + f.anchor + `"`
	}
	if f.bold {
		attributes += ` font-weight="600"`
	}
	if f.halo {
		attributes += pen{colour: paper, width: 4}.attributes() + ` paint-order="stroke"`
	}
	if f.angle != 0 {
		attributes += fmt.Sprintf(` transform="rotate(%s %s %s)"`, px(f.angle), px(x), px(y))
	}
	fmt.Fprintf(&c.shapes, `<text x="%s" y="%s"%s>%s</text>`, px(x), px(y+0.35*f.points()), attributes, html.EscapeString(s))
}

// line joins the points x0, y0, x1, y1, and so on.
func (c *canvas) line(p pen, points ...float64) { c.path(p, "M"+pxs(points...)) }

// path strokes SVG path data.
func (c *canvas) path(p pen, data string) {
	fmt.Fprintf(&c.shapes, `<path d="%s" fill="none"%s/>`, data, p.attributes())
}

// fill paints the inside of SVG path data.
func (c *canvas) fill(with colour, opacity float64, data string) {
	fmt.Fprintf(&c.shapes, `<path d="%s" fill="%s" fill-opacity="%.2f"/>`, data, with.light, opacity)
}

// tile draws a rounded box that hides what is behind it, tinted by a strength from 0 to 1.
func (c *canvas) tile(b box, tint colour, strength float64, outline pen) {
	shape := fmt.Sprintf(`<rect x="%s" y="%s" width="%s" height="%s" rx="5"`, px(b.x), px(b.y), px(b.width), px(b.height))
	fmt.Fprintf(&c.shapes, `%s fill="%s"/>%[1]s fill="%[3]s" fill-opacity="%.2f"%s/>`,
		shape, paper.light, tint.light, strongestTint*strength, outline.attributes())
}

// strongestTint is the greatest opacity of a colour over which ink is readable, in both themes.
const strongestTint = 0.55

func (c *canvas) dot(x, y, radius float64, with colour) {
	fmt.Fprintf(&c.shapes, `<circle cx="%s" cy="%s" r="%s" fill="%s"/>`, px(x), px(y), px(radius), with.light)
}

// view finishes the drawing. alt describes it for a reader who cannot see it.
func (c *canvas) view(title, alt string, width, height float64) View {
	w, h := int(math.Ceil(width)), int(math.Ceil(height))
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">`+
		`<rect width="100%%" height="100%%" fill="%s"/>`+
		`<g fill="%s" font-size="%d" text-anchor="middle" stroke-linejoin="round">%s</g></svg>`,
		w, h, paper.light, ink.light, usualSize, c.shapes.String())
	p := newPicture(title, alt, svg, w, h)
	// A small drawing is shown a quarter larger, as far as the width of a page allows.
	p.Width, p.Narrowest = max(w, min(w*5/4, wideChart)), w*3/4
	return render("picture", p, p.String())
}

func px(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func pxs(values ...float64) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = px(v)
	}
	return strings.Join(words, " ")
}

func (f font) points() float64 {
	if f.size == 0 {
		return usualSize
	}
	return f.size
}

// width estimates how wide the widest of texts is set. The reader's font is unknown, so it errs on the wide side.
func (f font) width(texts ...string) float64 {
	var widest float64
	for _, text := range texts {
		var ems float64
		for _, r := range text {
			switch columns := uniseg.StringWidth(string(r)); {
			case columns == 0:
			case columns > 1 || strings.ContainsRune("mwMW%@", r):
				ems++
			case strings.ContainsRune("ijlftrI .,:;'!|-()", r):
				ems += 0.38
			case unicode.IsUpper(r):
				ems += 0.74
			default:
				ems += 0.62
			}
		}
		widest = max(widest, ems)
	}
	if f.bold {
		widest *= 1.06
	}
	return widest * f.points()
}

// columnCentres sets columns of the given widths side by side from left, and returns their middles and the right edge.
func columnCentres(left float64, widths []float64) (centres []float64, right float64) {
	for _, width := range widths {
		centres = append(centres, left+width/2)
		left += width
	}
	return centres, left
}
