// Package structure answers questions about sets of structures, exactly.
//
// A [Space] is the set of legal structures for one sentence. Its parts (tags,
// transitions, arcs, spans, rules) are numbered from 0, scores are a flat slice
// with one log-potential a part, and a structure y is a list of part numbers:
//
//	score(y) = Σ_{p in y} scores[p]
//	Z        = Σ_y exp score(y)
//	P(y)     = exp score(y) / Z
//
// A score of -Inf forbids its part. If that leaves nothing, every query returns
// [ErrNoStructure]. NaN, +Inf and slices of the wrong length are errors. No query
// changes the scores it is given, and equal inputs give equal answers, ties included.
//
// The sub-packages hold the structures. To add one, write its [Recurrence].
//
// # Faster ways
//
// Every function here works on any Space. It uses these methods where a space has them:
//
//	Plain() Recurrence                                     // the space as a dynamic program
//	Impose(scores []float64, part int) bool                // see Require
//	Gains(marginals []float64)                             // see MBR
//	Count(scores []float64) (float64, error)               // see Count
//	CrossEntropy(p, q []float64) (float64, error)          // see KL
//	Sample(scores []float64, count int, rng *rand.Rand) ([]Solution, error)
//
// # Numerics
//
// The tuned algorithms multiply exponentials. Each bounds what underflow can have cost, and runs again in log space if that
// might show. The answer is the same, but slower; expect this where competing scores are hundreds of nats apart. The
// absolute error is about 1e-16 times the size of a structure's score. A sentence of length 0 has one structure, which is
// empty.
//
// A space with only Size, Marginals and Best gets every query, more slowly. For such a space [KBest] and [Sample] refuse
// parts that can repeat, [Count] is exact up to about 10^12, and [Entropy] loses digits when scores are huge.
//
// # Slow tests and timing
//
// With TRELLIS_FULL=1, the tests add the cubic queries on sentences of 1,000 words. "go run ./bench/structures" times each
// structure.
package structure
