package xla

import (
	"fmt"
	"os"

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
	return fmt.Sprintf("device %s, plugin %s", device.Name, device.Plugin), nil
}

// CheckGPU describes the card that Trellis runs on, or says why it runs on none. The error is ErrNoCard if there is none.
func CheckGPU() (string, error) {
	card, err := FindCard()
	if err != nil {
		return "", err
	}
	if name, _ := Chosen(); name == "cuda" {
		_, err := Open()
		return card.String(), err
	}
	if _, err := pluginFor(card); err != nil {
		return "", err
	}
	if value := os.Getenv(backendVariable); value != "" {
		return fmt.Sprintf("%v, unused with GOMLX_BACKEND=%s", card, value), nil
	}
	return "", fmt.Errorf("the CUDA plugin does not start on the %v: 'GOMLX_BACKEND=xla:cuda trellis doctor' says why", card)
}
