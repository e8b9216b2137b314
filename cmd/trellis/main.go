// Trellis trains, runs and compares models of neural structured prediction. Run "trellis help" for its commands.
package main

import "github.com/trellis/trellis/lib/cli"

func main() { cli.Main() }
