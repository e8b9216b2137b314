// Package xla runs GoMLX graphs on XLA. It installs and opens the plugin, compiles and runs programs, and adds
// what GoMLX lacks for recurrent networks: loops with gradients, and matrix-product gradients that are
// matrix products themselves. Importing it repairs those gradients for every graph of the program.
//
// Functions that take or return graph nodes panic on misuse, as GoMLX's do. Compile and Run turn such panics into errors.
package xla
