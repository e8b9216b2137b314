package xla

import (
	"fmt"

	"github.com/gomlx/go-xla/pkg/installer"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// Check opens the device and multiplies two matrices on it. It describes the device, or gives an error that names the cure.
func Check() (string, error) {
	device, err := Open()
	if err != nil {
		return "", err
	}
	product, err := Evaluate(func(g *graph.Graph) []*graph.Node {
		return []*graph.Node{graph.MatMul(graph.Const(g, [][]float32{{2, 3}}), graph.Const(g, [][]float32{{5}, {7}}))}
	})
	if err == nil && product[0][0] != 31 {
		err = fmt.Errorf("2·5 + 3·7 came to %v", product[0][0])
	}
	if err != nil {
		return "", fmt.Errorf("the plugin %s loads but does not work (%w): delete it and run 'trellis setup', or set GOMLX_BACKEND=xla:cpu", device.Plugin, err)
	}
	description := fmt.Sprintf("device %s, plugin %s", device.Name, device.Plugin)
	if device.Name == "cpu" && installer.HasNvidiaGPU() {
		description += "; 'trellis setup --gpu' would put this machine's GPU to use"
	}
	return description, nil
}
