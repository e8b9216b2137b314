package export

import (
	"cmp"
	"context"
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// An output is HTML, or else a picture that Text describes, or else plain Text.
type output struct {
	HTML    template.HTML
	Picture template.URL
	Text    string
	Failed  bool
}

var (
	terminalCodes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")
	// chartLibrary is what view.Interactive showed. The page brings its own copy.
	chartLibrary = regexp.MustCompile(`(?s)<script data-trellis="echarts">.*?</script>`)
)

func convertOutputs(ctx context.Context, outputs []ipynb.Output, prose *converter) (converted []output, err error) {
	for i := 0; i < len(outputs); i++ {
		var out output
		switch o := outputs[i]; o.Type {
		case ipynb.Stream:
			for ; i+1 < len(outputs) && outputs[i+1].Type == ipynb.Stream && outputs[i+1].Name == o.Name; i++ {
				o.Text += outputs[i+1].Text
			}
			out.Text = string(o.Text.Shown())
		case ipynb.Error:
			out = output{Text: cmp.Or(strings.Join(o.Traceback, "\n"), o.ErrorValue), Failed: true}
		default:
			if out, err = convertBundle(ctx, o.Data, prose); err != nil {
				return nil, err
			}
		}
		out.Text = strings.TrimRight(terminalCodes.ReplaceAllString(out.Text, ""), "\n")
		converted = append(converted, out)
	}
	return converted, nil
}

// convertBundle picks the richest form that a page can show.
func convertBundle(ctx context.Context, data ipynb.Bundle, prose *converter) (out output, err error) {
	if html, ok := data.Text("text/html"); ok {
		return output{HTML: template.HTML(chartLibrary.ReplaceAllString(html, ""))}, nil
	}
	for _, mime := range []string{"text/markdown", "text/latex"} {
		if source, ok := data.Text(mime); ok {
			out.HTML, err = prose.convert(ctx, source, nil)
			return out, err
		}
	}
	out.Text, _ = data.Text("text/plain")
	out.Picture = template.URL(pictureIn(data))
	return out, nil
}

// pictureIn returns the bundle's picture as a data URL, or nothing if it has none.
func pictureIn(data ipynb.Bundle) string {
	if svg, ok := data.Text("image/svg+xml"); ok {
		return dataURL("image/svg+xml", []byte(svg))
	}
	for _, mime := range []string{"image/png", "image/jpeg", "image/gif", "image/webp"} {
		if encoded, ok := data.Text(mime); ok {
			return "data:" + mime + ";base64," + strings.Join(strings.Fields(encoded), "")
		}
	}
	return ""
}

func dataURL(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}
