package view

import (
	"fmt"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// A dotChart is a bar chart for scores that lie close together: its axis need not start at zero, as that of bars must.
// A series keeps the look of its place even if those before it are all gaps, and so left out.
type dotChart struct {
	title, fileTitle, alt string
	rows                  []string
	series                []Series
	samples               map[string][][]float64 // by the name of a series, and then by row: the scores that a dot is the mean of
	ownRows               bool                   // each series has a row to itself, which names it, so there is no legend
}

// Means charts a group of scores for each label, such as those of several seeds: a dot for their mean, and a tick for each.
// It is empty unless two means differ.
func Means(title string, labels []string, groups [][]float64) View {
	if len(labels) != len(groups) {
		return failf("view.Means: %d labels for %d groups", len(labels), len(groups))
	}
	means := Series{Name: "score"}
	for _, group := range groups {
		sum := 0.0
		for _, v := range group {
			sum += v
		}
		means.Values = append(means.Values, sum/float64(len(group)))
	}
	series := []Series{means}
	return dotChart{title: title, alt: describeRows(labels, series, score), rows: labels, series: series, samples: map[string][][]float64{means.Name: groups}}.view()
}

// view is empty unless two scores differ, since there is then nothing to compare and no scale for the axis.
func (d dotChart) view() View {
	scores := map[float64]bool{}
	for _, s := range d.series {
		for _, v := range s.Values {
			if finite(v) {
				scores[v] = true
			}
		}
	}
	if len(scores) < 2 {
		return View{}
	}
	chart := charts.NewScatter()
	var legend []string
	for i, s := range d.series {
		var points []opts.ScatterData
		for row, v := range s.Values {
			if finite(v) {
				points = append(points, opts.ScatterData{Name: d.rows[row], Value: dot{v, row}})
			}
		}
		if points == nil {
			continue
		}
		// There is room for a figure above a row and one below it.
		label := valueLabel("{@[2]}", "top")
		if len(legend) > 0 {
			label.Position, label.Show = "bottom", opts.Bool(len(legend) == 1)
		}
		if d.ownRows {
			label.Position = "right"
		} else {
			legend = append(legend, s.Name)
		}
		look := lookOf(i)
		chart.AddSeries(s.Name, points,
			charts.WithScatterChartOpts(opts.ScatterChart{Symbol: look.symbol, SymbolSize: 13}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: look.colour, Opacity: opts.Float(0.9)}),
			charts.WithEncodeOpts(opts.Encode{X: 0, Y: 1, Tooltip: []int{0}}),
			charts.WithLabelOpts(*label))
		d.addTicks(chart, s.Name, look)
	}
	x, y := valueXAxis(""), rowAxis(d.rows)
	x.Scale, x.SplitLine.LineStyle.Type, y.SplitLine = opts.Bool(true), "dotted", gridLines()
	chart.SetGlobalOptions(charts.WithXAxisOpts(x), charts.WithYAxisOpts(y))
	rowHeight := 32
	if !d.ownRows {
		rowHeight = 54
	}
	return frame{
		title: d.title, fileTitle: d.fileTitle, alt: "Dot chart of " + d.alt,
		width: wideChart, plotHeight: 24 + rowHeight*len(d.rows), legend: legend, trigger: "item",
	}.draw(&chart.RectChart)
}

// addTicks marks each sample of a series. The ticks have its name, so that the legend hides them with it.
func (d dotChart) addTicks(chart *charts.Scatter, name string, look look) {
	var ticks []opts.ScatterData
	for row, scores := range d.samples[name] {
		for _, v := range scores {
			if finite(v) && len(scores) > 1 {
				ticks = append(ticks, opts.ScatterData{Name: d.rows[row], Value: dot{v, row}})
			}
		}
	}
	if ticks != nil {
		chart.AddSeries(name, ticks,
			charts.WithScatterChartOpts(opts.ScatterChart{Symbol: "rect", SymbolSize: []float64{1.5, 19}}),
			charts.WithItemStyleOpts(opts.ItemStyle{Color: look.colour, Opacity: opts.Float(0.7)}),
			charts.WithEncodeOpts(opts.Encode{X: 0, Y: 1, Tooltip: []int{0}}))
	}
}

// A dot is a score in a row. ECharts gets both, and then the score as its label spells it.
type dot struct {
	score float64
	row   int
}

func (d dot) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `[%s,%d,"%[1]s"]`, score(d.score), d.row), nil
}
