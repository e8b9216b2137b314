// Plugin installs the XLA plugin into an autograder's image. It stands apart so that an assignment without XLA never compiles it.
package main

import (
	"context"
	"log"
	"os"

	"github.com/trellis/trellis/lib/xla"
)

func main() {
	if err := xla.Install(context.Background(), os.Stderr); err != nil {
		log.Fatal(err)
	}
}
