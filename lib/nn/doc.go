// Package nn holds the networks: weights, embeddings, encoders and their optimiser.
//
// A [Network] owns weights. An [Encoder] turns the words of a [Batch] into one vector a word. A [Computation] is a graph
// over a network, compiled once for each shape of batch. [Adam] trains a computation, by either route to a gradient:
// with a loss in the graph, or with a loss that plain Go computes from the computation's scores.
//
// Word vectors have the shape [steps, lanes, size] of their batch's train.Grid. A sentence's result does not depend on
// where it lies in the grid, nor on what lies beside it.
package nn
