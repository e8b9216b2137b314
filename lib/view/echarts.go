package view

import (
	"context"
	_ "embed" // for the script
	"fmt"
	"html/template"
	"io"
	"regexp"

	"github.com/trellis/trellis/internal/assets"
	"github.com/trellis/trellis/internal/echarts"
)

// Install puts ECharts and KaTeX into the cache unless they are there, and reports downloads on log.
// Drawing a chart installs what it needs anyway, silently.
func Install(ctx context.Context, log io.Writer) error {
	if err := assets.ECharts.Install(ctx, log); err != nil {
		return err
	}
	return assets.KaTeX.Install(ctx, log)
}

// Check returns an error that names the cure unless ECharts and KaTeX are installed and whole.
func Check() error {
	if err := assets.ECharts.Check(); err != nil {
		return err
	}
	return assets.KaTeX.Check()
}

//go:embed interactive.js
var interactiveScript string

// Interactive shows nothing itself, but gives tooltips and clickable legends to every chart in the same document.
// It holds all of ECharts, 1 MB, so a notebook has it only on request. A Page adds it unasked.
func Interactive() View { return interactive(context.Background()) }

// chartScript is ECharts, and the script that brings a page's charts alive with it.
func chartScript(ctx context.Context) (string, error) {
	library, err := assets.ECharts.Read(ctx, echarts.Script)
	// The parameters hide any module loader from ECharts, which would otherwise not define window.echarts.
	return "(function(define,exports,module){" + string(library) + "\n}).call(window);\n" + interactiveScript, err
}

func interactive(ctx context.Context) View {
	script, err := chartScript(ctx)
	if err != nil {
		return View{err: err}
	}
	style := themeCSS(".trellis-live", func(string) bool { return true }) +
		".trellis-live{overflow:hidden}@media screen{.trellis-live+img{display:none}}@media print{.trellis-live{display:none}}"
	return render("interactive", struct {
		Style  template.CSS
		Script template.JS
	}{template.CSS(style), template.JS(script)}, "Charts are interactive.")
}

// idleEngines are kept, since loading one takes some tenths of a second.
var idleEngines = make(chan echarts.Engine, 16)

// ECharts adds things for a pointer, which never reaches the inside of an img element, and puts into ids the number of
// charts that it has drawn. Without them a picture is smaller, and the same each time.
var (
	hoverStyle      = regexp.MustCompile(`(?s)<style ?>.*?</style>`)
	hoverAttributes = regexp.MustCompile(` (?:ecmeta_\w+|class|pointer-events)="[^"]*"`)
	chartNumber     = regexp.MustCompile(`(id="|url\(#)zr\d+-`)
)

func takeEngine() (echarts.Engine, error) {
	select {
	case draw := <-idleEngines:
		return draw, nil
	default:
		return echarts.New()
	}
}

// chartSVG draws the chart that an ECharts option, in JSON, describes.
func chartSVG(option []byte, width, height int) (string, error) {
	draw, err := takeEngine()
	if err != nil {
		return "", err
	}
	svg, err := draw(string(option), width, height)
	select {
	case idleEngines <- draw:
	default:
	}
	if err != nil {
		return "", fmt.Errorf("drawing a chart: %w", err)
	}
	svg = hoverAttributes.ReplaceAllString(hoverStyle.ReplaceAllString(svg, ""), "")
	return chartNumber.ReplaceAllString(svg, "$1"), nil
}
