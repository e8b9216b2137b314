// Examples is the trellis command with four parts of a user's own, one to a file. docs/parts.md explains them.
package main

import "github.com/trellis/trellis/lib/cli"

func main() { cli.Main() }
