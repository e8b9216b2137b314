//go:build !trellis_cell

package echarts

import (
	"context"
	"fmt"

	"github.com/dop251/goja"

	"github.com/trellis/trellis/internal/assets"
)

const (
	// beforeECharts supplies the little of a browser that ECharts needs in order to write SVG.
	beforeECharts = "var global=this; function setTimeout(){} function clearTimeout(){}\n"
	afterECharts  = `
;(function (option, width, height) {
	var chart = echarts.init(null, null, {renderer: "svg", ssr: true, width: width, height: height});
	try {
		chart.setOption(JSON.parse(option));
		return chart.renderToSVGString();
	} finally {
		chart.dispose();
	}
})`
)

// New loads ECharts into an interpreter, which takes some tenths of a second.
func New() (draw Engine, err error) {
	library, err := assets.ECharts.Read(context.Background(), Script)
	if err != nil {
		return nil, err
	}
	vm := goja.New()
	function, err := vm.RunString(beforeECharts + string(library) + afterECharts)
	if err != nil {
		return nil, fmt.Errorf("loading ECharts: %w", err)
	}
	err = vm.ExportTo(function, &draw)
	return draw, err
}
