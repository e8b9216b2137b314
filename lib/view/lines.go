package view

import (
	"math"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// A Series is one line of a line chart, or one set of bars. A value that is not finite leaves a gap.
type Series struct {
	Name   string
	Values []float64
	At     []float64 // for a line, the x of each value; nil means 1, 2, 3, …
}

// Lines is a line chart. The title says what the values are, and xName what they are set against.
func Lines(title, xName string, series ...Series) View {
	if len(series) == 0 {
		return failf("view.Lines: %q has no series", title)
	}
	chart := charts.NewLine()
	var names []string
	whole := true
	for i, s := range series {
		if s.At != nil && len(s.At) != len(s.Values) {
			return failf("view.Lines: the series %q has %d values at %d places", s.Name, len(s.Values), len(s.At))
		}
		points := make([]opts.LineData, len(s.Values))
		for j, y := range s.Values {
			x := float64(j + 1)
			if s.At != nil {
				x = s.At[j]
			}
			whole = whole && x == math.Trunc(x)
			points[j].Value = []datum{datum(x), datum(y)}
		}
		look := lookOf(i)
		chart.AddSeries(s.Name, points,
			charts.WithLineChartOpts(opts.LineChart{Symbol: look.symbol, SymbolSize: 7, ShowSymbol: opts.Bool(len(points) <= 30)}),
			charts.WithLineStyleOpts(opts.LineStyle{Color: look.colour, Width: 2, Type: look.dashes}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: look.colour}))
		names = append(names, s.Name)
	}
	x := valueXAxis(xName)
	x.Scale, x.SplitLine = opts.Bool(true), &opts.SplitLine{Show: opts.Bool(false)}
	if whole {
		x.MinInterval, x.Min, x.Max = 1, "dataMin", "dataMax"
	}
	chart.SetGlobalOptions(charts.WithXAxisOpts(x), charts.WithYAxisOpts(opts.YAxis{
		Type: "value", Scale: opts.Bool(true), SplitLine: gridLines(),
		AxisLabel: &opts.AxisLabel{Color: muted.light}, AxisLine: hiddenLine(),
	}))
	return frame{
		title: title, alt: "Line chart of " + strings.Join(names, ", ") + " by " + xName,
		width: narrowChart, plotHeight: 220, xName: xName, legend: names, trigger: "axis",
	}.draw(&chart.RectChart)
}
