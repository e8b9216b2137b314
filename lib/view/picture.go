package view

import (
	"encoding/base64"
	"html/template"
	"strings"
)

// A picture is an SVG image as the templates take it.
type picture struct {
	Title, Alt    string
	Width, Height int
	Narrowest     int // below this width it scrolls, because shrinking further would make its text too small
	Source        template.HTMLAttr
}

// newPicture gives svg the rules that follow the reader's theme, and packs it into a src attribute.
func newPicture(title, alt, svg string, width, height int) picture {
	style := themeCSS("svg", func(attribute string) bool { return strings.Contains(svg, attribute) })
	svg = strings.TrimSuffix(strings.TrimSpace(svg), "</svg>") + "<style>svg{color-scheme:light dark}" + style + "</style></svg>"
	source := `src="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString([]byte(strings.Map(legalInXML, svg))) + `"`
	return picture{Title: title, Alt: alt, Width: width, Height: height, Source: template.HTMLAttr(source)}
}

// legalInXML replaces the characters of which one would make a browser refuse the whole picture.
func legalInXML(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return '\uFFFD'
	}
	return r
}

func (p picture) String() string {
	if p.Title == "" {
		return "[" + p.Alt + "]"
	}
	return "[" + p.Title + ". " + p.Alt + "]"
}
