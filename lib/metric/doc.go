// Package metric scores predictions as the shared tasks' own scripts do, and tests whether a gain is more than chance.
//
// [Compare] gives a [Tally] of counts a sentence, from which come the [Scores] and one system's [Gain] over another.
// [CoNLLEval] and [SRLEval] add the figures for each label, and print what conlleval and srl-eval.pl print.
// [Evaluate] scores two files with those, with conll18_ud_eval.py's alignment or with EVALB's rules.
// All scores are percentages, and one with nothing to divide by is 0.
package metric
