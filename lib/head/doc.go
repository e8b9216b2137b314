// Package head holds the parts that predict a structure. Each has its scorers, its loss and its decoder, and takes any encoder.
//
// There are three kinds. A structured head scores parts, and a dynamic program sums or maximises over the structures
// that they make: [Chain], [Segments], [Arcs], [Spans], [Rules], and [Structured] for a structure of your own.
// A search head scores one decision after another, and keeps a beam: [History], [Decoder], [ArcStandard], [ArcHybrid].
// A reranker chooses among the best trees of [Spans] or of the [PCFG].
//
// A structured head takes any model.Loss, which is a function of a space and its gold parts. WLL is the exception: a space
// does not say what its decisions are, so each head that has a local loss computes its own. Prediction has several batches
// under way at once, so a decoder must change nothing that the model shares.
//
// A recipe has one head. An encoder with tasks of its own, such as encoder.ManyTask, adds their losses with
// nn.Pass.AddLoss.
package head
