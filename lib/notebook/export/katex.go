package export

import (
	"context"
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/trellis/trellis/internal/assets"
)

// katex typesets formulas as HTML, which needs a style sheet and fonts but no script. It loads KaTeX on first use.
type katex struct {
	render func(tex string, display bool) (string, error)
}

// The formulas of a notebook share their macros, as they do in Jupyter.
const afterKaTeX = `
;var macros = {};
(function (tex, display) {
	try {
		return katex.renderToString(tex, {displayMode: display, strict: false, macros: macros, globalGroup: true});
	} catch (e) {
		throw e.rawMessage || e.message;
	}
})`

func (k *katex) typeset(ctx context.Context, f formula) (string, error) {
	if k.render == nil {
		library, err := assets.KaTeX.Read(ctx, "dist/katex.min.js")
		if err != nil {
			return "", err
		}
		vm := goja.New()
		render, err := vm.RunString(string(library) + afterKaTeX)
		if err != nil {
			return "", fmt.Errorf("loading KaTeX: %w", err)
		}
		if err := vm.ExportTo(render, &k.render); err != nil {
			return "", err
		}
	}
	html, err := k.render(f.tex, f.display)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), " at <eval>")
		return "", fmt.Errorf("cannot typeset %s: %s", strings.Join(strings.Fields(f.source), " "), reason)
	}
	return html, nil
}

type mathsAssets struct {
	Style   template.CSS
	Licence string
}

// fontSources matches a font's addresses, of which the first is the one format that every browser reads.
var fontSources = regexp.MustCompile(`src:url\((fonts/[\w-]+\.woff2)\)[^;}]*`)

// assets returns the style sheet, with its fonts inside, if any formula was typeset.
func (k *katex) assets(ctx context.Context) (mathsAssets, error) {
	if k.render == nil {
		return mathsAssets{}, nil
	}
	sheet, err := assets.KaTeX.Read(ctx, "dist/katex.min.css")
	if err != nil {
		return mathsAssets{}, err
	}
	var swaps []string
	for _, found := range fontSources.FindAllStringSubmatch(string(sheet), -1) {
		font, err := assets.KaTeX.Read(ctx, "dist/"+found[1])
		if err != nil {
			return mathsAssets{}, err
		}
		swaps = append(swaps, found[0], "src:url("+dataURL("font/woff2", font)+")")
	}
	licence, err := assets.KaTeX.Read(ctx, "LICENSE")
	return mathsAssets{template.CSS(strings.NewReplacer(swaps...).Replace(string(sheet))), string(licence)}, err
}
