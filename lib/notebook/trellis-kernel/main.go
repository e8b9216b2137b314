// Trellis-kernel is the notebook kernel. It stands between Jupyter and GoNB, which compiles and runs the cells,
// and is the one place that makes up for what GoNB does not do:
//
//   - An error names the cell and the line that it comes from.
//   - A cell that fails or is stopped ends as an error, and the cells that wait behind it are dropped.
//   - Stop also works while a cell compiles.
//   - No cell runs an old version of code whose new version did not compile.
//   - Completion and help answer at once, even while a cell runs.
//
// Jupyter starts it as
//
//	trellis-kernel CONNECTION_FILE FOLDER_OF_TRELLIS
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("trellis-kernel: ")
	if len(os.Args) != 3 {
		log.Fatal("usage: trellis-kernel CONNECTION_FILE FOLDER_OF_TRELLIS")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(connectionFile, checkout string) error {
	content, err := os.ReadFile(connectionFile)
	if err != nil {
		return err
	}
	var connection wire.Connection
	if err := json.Unmarshal(content, &connection); err != nil {
		return fmt.Errorf("%s: %w", connectionFile, err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)

	jupyter, err := connection.Listen(ctx)
	if err != nil {
		return err
	}
	inner, err := startGoNB(ctx, connectionFile, checkout, jupyter)
	if err != nil {
		return err
	}
	defer inner.close()
	return newKernel(jupyter, inner).serve(ctx, interrupts)
}
