// Package transition builds structures one action at a time, and searches for the best
// sequence of actions with a beam (Yue Zhang, Natural Language Processing, 15.2 and 15.3.2).
//
// A [System] says which actions a state allows and where they lead. [ArcStandard] and
// [ArcHybrid] build dependency trees, and [Tagging] builds tag sequences. An oracle turns a
// gold structure into actions. A [Beam] searches any system under any [Scorer], for a whole
// batch of sentences in lock step, and gives the error signal of global training.
//
// The package keeps these invariants:
//   - States are immutable, so the items of a beam share their history and nothing is copied.
//   - Whatever legal actions are taken, a parser ends in a projective tree with one root,
//     and a tagger in a sequence that its table allows.
//   - Scores are logarithms, and -Inf forbids an action.
//   - A sentence has the same result alone and in any batch; ties are broken by a fixed rule.
//   - Systems and oracles never change once made, so goroutines may share them.
package transition
