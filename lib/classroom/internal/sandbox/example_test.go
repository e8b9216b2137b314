package sandbox_test

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/trellis/trellis/lib/classroom/internal/sandbox"
)

// A process that ends well, but gives no verdict, has not passed.
func Example() {
	outcome, err := sandbox.Run(context.Background(), exec.Command("true"), nil, sandbox.Limits{})
	fmt.Println(outcome, err)
	// Output: EXITED. The program ended before its check did (exit status 0). <nil>
}
