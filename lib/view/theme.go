package view

import (
	"fmt"
	"strings"
)

// A colour is how something is painted in a light theme and in a dark one. Pictures are drawn with the light value,
// and the rules of themeCSS swap it.
type colour struct{ light, dark string }

var (
	paper  = colour{"#ffffff", "#15191f"}
	ink    = colour{"#1c2430", "#e4e8ee"}
	muted  = colour{"#5a6675", "#9aa6b5"}
	rule   = colour{"#dde2e9", "#323a46"}
	blue   = colour{"#2166c4", "#5c9df5"}
	orange = colour{"#c85a08", "#f09a4a"}
	green  = colour{"#13856b", "#4ccaa8"}
	purple = colour{"#9a4bc2", "#c792ea"}
	rose   = colour{"#c9335c", "#f2799b"}
	olive  = colour{"#857400", "#d3c04a"}

	seriesColours = []colour{blue, orange, green, purple, rose, olive}
)

const fonts = `-apple-system,"Segoe UI",Roboto,Helvetica,Arial,sans-serif`

// themeCSS makes the SVG elements within the selector scope follow the reader's theme. A browser too old for
// light-dark keeps the light colours, which stay readable because every picture paints its own background.
func themeCSS(scope string, wanted func(attribute string) bool) string {
	var css strings.Builder
	fmt.Fprintf(&css, "%s text{font-family:%s!important}", scope, fonts)
	for _, c := range append([]colour{paper, ink, muted, rule}, seriesColours...) {
		for _, property := range []string{"fill", "stroke"} {
			if attribute := fmt.Sprintf("%s=%q", property, c.light); wanted(attribute) {
				fmt.Fprintf(&css, "%s [%s]{%s:light-dark(%s,%s)}", scope, attribute, property, c.light, c.dark)
			}
		}
	}
	return css.String()
}
