package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html/template"
	"math"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// Two narrow charts stand side by side on a page, in the room of a wide one.
const (
	narrowChart = 450
	wideChart   = 900
	phoneWidth  = 320
)

// A frame is what all charts have around their data.
type frame struct {
	title, alt string
	fileTitle  string // for a chart whose title is that of the table above it
	width      int
	plotHeight int      // with the axes' labels
	xName      string   // under the horizontal axis
	legend     []string // the names of the series; one alone needs no legend
	trigger    string   // what a tooltip describes: "axis" or "item"
}

// draw gives chart its frame, and makes both its static picture and the option for its live form.
func (f frame) draw(chart *charts.RectChart) View {
	const top, lineHeight = 12, 24
	height := top + f.plotHeight + 6
	if f.xName != "" {
		height += lineHeight
	}
	legend := opts.Legend{Show: opts.Bool(false)}
	if len(f.legend) > 1 {
		legend = opts.Legend{
			Show: opts.Bool(true), Top: strconv.Itoa(height), Left: "center", Data: f.legend,
			ItemWidth: 11, ItemHeight: 11, TextStyle: &opts.TextStyle{Color: ink.light},
		}
		if chart.MultiSeries[0].Type == "line" {
			legend.ItemWidth = 26 // to show its dashes
		}
		height += lineHeight * legendLines(f.legend)
	}
	chart.SetGlobalOptions(
		charts.WithAnimation(false),
		charts.WithLegendOpts(legend),
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: f.trigger}),
		charts.WithGridOpts(opts.Grid{
			Left: "6", Right: "50", Top: strconv.Itoa(top), Height: strconv.Itoa(f.plotHeight), ContainLabel: opts.Bool(true),
		}),
	)
	chart.Initialization.BackgroundColor = paper.light
	chart.Validate()
	option, err := json.Marshal(chart.JSON()) // It escapes < and >, so no text can end the script element.
	if err != nil {
		return View{err: err}
	}
	// ECharts wants a number, where go-echarts has a string. Without one, wrapped labels overlap if no font has Chinese.
	option = bytes.ReplaceAll(option, []byte(`"lineHeight":"14"`), []byte(`"lineHeight":14`))
	svg, err := chartSVG(option, f.width, height)
	if err != nil {
		return View{err: err}
	}
	p := newPicture(f.title, f.alt, svg, f.width, height)
	v := render("chart", struct {
		picture
		Wide   bool
		Option template.JS
	}{p, f.width == wideChart, template.JS(option)}, p.String())
	v.charts = []drawing{{cmp.Or(f.title, f.fileTitle), svg, f.width, height}}
	return v
}

// legendLines is how many lines the legend wraps to on a phone.
func legendLines(names []string) int {
	const symbol = 36
	lines, used := 1, 0.0
	for _, name := range names {
		width := symbol + font{size: 12}.width(name)
		if used > 0 && used+width > phoneWidth {
			lines, used = lines+1, 0
		}
		used += width
	}
	return lines
}

func valueXAxis(name string) opts.XAxis {
	return opts.XAxis{
		Type: "value", Name: name, NameLocation: "middle", NameGap: 28,
		AxisLabel: &opts.AxisLabel{Show: opts.Bool(true), Color: muted.light, HideOverlap: opts.Bool(true)},
		AxisLine:  &opts.AxisLine{Show: opts.Bool(true), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: muted.light}},
		SplitLine: gridLines(),
	}
}

// rowAxis lists labels from the top down.
func rowAxis(labels []string) opts.YAxis {
	return opts.YAxis{
		Type: "category", Data: labels, Inverse: opts.Bool(true),
		AxisLabel: &opts.AxisLabel{Color: ink.light, Interval: "0", Width: 130, Overflow: "break", LineHeight: "14"},
		AxisLine:  hiddenLine(),
	}
}

// hiddenLine hides an axis, and the ticks that take its colour.
func hiddenLine() *opts.AxisLine {
	return &opts.AxisLine{Show: opts.Bool(false), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: "transparent"}}
}

func gridLines() *opts.SplitLine {
	return &opts.SplitLine{Show: opts.Bool(true), LineStyle: &opts.LineStyle{Color: rule.light}}
}

// A look tells one series from the others by colour, by symbol and by dashes.
type look struct{ colour, symbol, dashes string }

func lookOf(series int) look {
	symbols := []string{"circle", "rect", "triangle", "diamond", "roundRect"}
	dashes := []string{"solid", "dashed", "solid", "dotted"}
	return look{seriesColours[series%len(seriesColours)].light, symbols[series%len(symbols)], dashes[series%len(dashes)]}
}

// A datum is a number for ECharts: short enough for a tooltip, and a gap if it is not finite.
type datum float64

func (d datum) MarshalJSON() ([]byte, error) {
	v := float64(d)
	switch {
	case !finite(v):
		return []byte("null"), nil
	case math.Abs(v) >= 10:
		return strconv.AppendFloat(nil, math.Round(v*100)/100, 'g', -1, 64), nil
	default:
		return strconv.AppendFloat(nil, v, 'g', 4, 64), nil
	}
}
