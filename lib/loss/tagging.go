package loss

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// WLL is the word-level loss, a softmax for each word: Σᵢ log Σ_y exp(scores[i,y]) - scores[i,gold[i]].
// scores is [steps, lanes, tags], and gold is int32 [steps, lanes]. A word whose gold is negative is left out.
func WLL(s nn.Sequences, scores, gold *Node) *Node {
	checkScores(s, "scores", scores)
	checkGold(s, gold)
	counted := And(s.Filled(), GreaterOrEqual(gold, ZerosLike(gold)))
	scores = Where(counted, scores, ZerosLike(scores))
	perWord := Sub(LogSumExp(scores, 2), ReduceSum(Where(isGold(s, gold, scores), scores, ZerosLike(scores)), 2))
	return ReduceAllSum(Where(counted, perWord, ZerosLike(perWord)))
}

// PartialWLL is WLL for words that may have any of several tags: -Σᵢ log Σ_{y allowed} softmax(scores[i])[y].
// mask is shaped like scores, and is 0 at the allowed tags and -Inf at the others.
func PartialWLL(s nn.Sequences, scores, mask *Node) *Node {
	checkScores(s, "scores", scores)
	checkMask(scores, mask)
	scores = Where(s.Filled(), scores, ZerosLike(scores))
	perWord := Sub(LogSumExp(scores, 2), LogSumExp(Add(scores, mask), 2))
	return ReduceAllSum(Where(s.Filled(), perWord, ZerosLike(perWord)))
}

// PartialSLL is SLL for partly annotated sentences: log Z minus log Z over the sequences that such a mask allows.
func PartialSLL(c Chain, mask *Node) *Node {
	c.check()
	checkMask(c.Emissions, mask)
	agreeing := c
	agreeing.Emissions = Add(c.Emissions, mask)
	return ConvertDType(Sub(c.logZ(), agreeing.logZ()), c.Emissions.DType())
}

// SLL is the sentence-level loss, that of the chain CRF: log Z minus the score of the gold sequence, for each sentence.
// It is +Inf if a gold sequence is forbidden.
func SLL(c Chain, gold *Node) *Node {
	emissions := c.folded()
	checkGold(c.Sequences, gold)
	tags := emissions.Shape().Dim(2)
	chosen := isGold(c.Sequences, gold, emissions)
	ones := ConvertDType(chosen, emissions.DType())
	previous := Where(c.Reaches(-1), xla.Delay(ones, 1), ZerosLike(ones))
	moves := Einsum("nf,nt->ft", Reshape(previous, -1, tags), Reshape(ones, -1, tags))
	made := Where(GreaterThan(moves, ZerosLike(moves)), c.Transitions, ZerosLike(moves))

	// Large scores cancel in the difference, so it is taken in float64.
	score := Add(ReduceAllSum(wide(Where(chosen, emissions, ZerosLike(emissions)))), ReduceAllSum(Mul(wide(moves), wide(made))))
	difference := Where(IsFinite(score), Sub(c.logZ(), score), Scalar(score.Graph(), score.DType(), math.Inf(1)))
	return ConvertDType(difference, emissions.DType())
}

// isGold is true, [steps, lanes, tags], at each word's gold tag.
func isGold(s nn.Sequences, gold, scores *Node) *Node {
	shape := scores.Shape()
	shape.DType = gold.DType()
	gold = Where(s.Filled(), gold, Scalar(gold.Graph(), gold.DType(), -1))
	return Equal(Iota(gold.Graph(), shape, 2), InsertAxes(gold, -1))
}

func wide(x *Node) *Node { return ConvertDType(x, dtypes.Float64) }

// LogSumExp is log Σ exp(x) along an axis. Where every term is -Inf it is -Inf, with a gradient of 0.
func LogSumExp(x *Node, axis int) *Node {
	shift := finite(StopGradient(ReduceMax(x, axis)))
	sum := ReduceSum(Exp(Sub(x, ExpandAxes(shift, axis))), axis)
	empty := Equal(sum, ZerosLike(sum))
	return Where(empty, negativeInfinity(x), Add(shift, Log(Where(empty, OnesLike(sum), sum))))
}

// finite is x, with 0 for its infinities.
func finite(x *Node) *Node { return Where(IsFinite(x), x, ZerosLike(x)) }

func negativeInfinity(like *Node) *Node { return Infinity(like.Graph(), like.DType(), -1) }
