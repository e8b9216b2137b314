// Package head holds the parts that predict a structure. Each has its scorers, its loss and its decoder, and takes any encoder.
//
// There are three kinds. A structured head scores parts, and a dynamic program sums or maximises over the structures
// that they make: [Chain], [Segments], [Arcs], [Spans], [Rules], and [Structured] for a structure of your own.
// A search head scores one decision after another, and keeps a beam: [History], [Decoder], [ArcStandard], [ArcHybrid].
// A reranker chooses among the best trees of [Spans] or of the [PCFG].
package head
