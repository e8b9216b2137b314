// Package xla runs GoMLX graphs on XLA. It installs and opens the plugin, compiles and runs programs, and adds
// what GoMLX lacks for recurrent networks: loops with gradients, and matrix-product gradients that are
// matrix products themselves. Importing it repairs those gradients for every graph of the program.
//
// Functions that take or return graph nodes panic on misuse, as GoMLX's do. Compile and Run turn such panics into errors.
//
// It works around these faults of GoMLX 0.27.2:
//   - A matrix product's gradient is a broadcast and a sum, and Reverse and Pad have none. This package registers all
//     three.
//   - While has no gradient, and its body cannot use outside values. [For] carries them, and [Scan] and [WithGradient] add
//     gradients.
//   - LogAddExp(-Inf, x) is wrong. Use loss.LogSumExp.
//   - The plugin would be downloaded on first use. Only "trellis setup" installs it, and it is loaded when the first graph
//     runs.
//   - Every process would compile each shape again. Programs for a CPU are kept in the folder "programs" of the cache, and
//     those used longest ago are dropped first. A program's name is a hash of its text, the plugin, XLA_FLAGS, the
//     processor and the number of threads, so machines can share a home folder. A damaged file is compiled again.
package xla
