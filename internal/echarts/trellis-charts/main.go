// Command trellis-charts draws charts for a notebook's cell, which talks to it over standard input and output.
package main

import (
	"log"
	"os"
	"os/signal"

	"github.com/trellis/trellis/internal/echarts"
)

func main() {
	signal.Ignore(os.Interrupt) // An interrupted cell still draws its last learning curve.
	if err := echarts.Serve(os.Stdin, os.Stdout, echarts.New); err != nil {
		log.Fatal(err)
	}
}
