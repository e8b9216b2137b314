package view

import (
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// Bars is a chart of horizontal bars from zero. Each series has one value for each label, and
// under a label the bars stand in the order of the legend.
func Bars(title string, labels []string, series ...Series) View {
	if len(labels) == 0 || len(series) == 0 {
		return failf("view.Bars: %q needs labels and a series", title)
	}
	chart := charts.NewBar()
	var names []string
	for i, s := range series {
		if len(s.Values) != len(labels) {
			return failf("view.Bars: the series %q has %d values for %d labels", s.Name, len(s.Values), len(labels))
		}
		bars := make([]opts.BarData, len(labels))
		for j, v := range s.Values {
			bars[j] = opts.BarData{Value: datum(v), Label: valueLabel(short(v), "right")}
		}
		chart.AddSeries(s.Name, bars, charts.WithItemStyleOpts(opts.ItemStyle{Color: lookOf(i).colour}))
		names = append(names, s.Name)
	}
	chart.SetGlobalOptions(charts.WithXAxisOpts(valueXAxis("")), charts.WithYAxisOpts(rowAxis(labels)))
	return frame{
		title: title, alt: "Bar chart of " + describeRows(labels, series, short),
		width: narrowChart, plotHeight: 24 + len(labels)*(12+20*len(series)), legend: names, trigger: "axis",
	}.draw(&chart.RectChart)
}

func valueLabel(text, position string) *opts.Label {
	return &opts.Label{Show: opts.Bool(true), Position: position, Color: ink.light, Formatter: text}
}

func describeRows(labels []string, series []Series, format func(float64) string) string {
	rows := make([]string, len(labels))
	for j, label := range labels {
		var values []string
		for _, s := range series {
			if finite(s.Values[j]) {
				values = append(values, strings.TrimSpace(s.Name+" "+format(s.Values[j])))
			}
		}
		rows[j] = label + ": " + strings.Join(values, ", ")
	}
	return strings.Join(rows, "; ")
}
