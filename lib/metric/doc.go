// Package metric scores predictions as the shared tasks' own scripts do, and tests whether a gain is more than chance.
//
// [Compare] gives a [Tally] of counts a sentence, from which come the [Scores] and one system's [Gain] over another.
// [CoNLLEval] and [SRLEval] add the figures for each label, and print what conlleval and srl-eval.pl print.
// [Evaluate] scores two files with those, with conll18_ud_eval.py's alignment or with EVALB's rules.
// All scores are percentages, and one with nothing to divide by is 0.
//
// # What is scored
//
// Unless the task is named, it is the one that the predictions answer:
//   - In a column file, that is the last column of tags. Well-formed IOB2 or IOBES tags are compared in the gold's scheme.
//   - In CoNLL-U, PropBank or the gold's own columns, it is the first layer that differs from the gold's, among arcs,
//     roles, trees, entities, chunks and POS tags. If none differs, arcs come before tags.
//   - In a list of alternatives or in JSON, it is the best answer for each sentence.
//   - With only one file, its last column is scored against the earlier column of that kind. If there are several, it takes
//     the only one with the same labels.
//
// A predicted span that covers an unannotated word is not counted, except that a piece of it between such words counts as
// found if it is a gold span. A word whose relation is "_" counts in neither UAS nor LAS, unless the gold has no relations
// at all.
//
// # Dependencies
//
// The two files need only the same characters. Where their words or sentences differ they are aligned, and UAS and LAS are
// F1 scores. Leaving out punctuation goes by the gold tags, and needs the same words in both files.
//
// # Phrase trees
//
// EVALB deletes punctuation by each tree's own tags, and skips a sentence if the remaining words differ or the parse is the
// empty (()). It counts an outer ROOT or unlabelled bracket as a phrase. We depart from it in one case: if all the gold
// trees, two or more, have such a bracket and no predicted tree has, the gold's is read as TOP. EVALB would count one miss
// in each sentence.
//
// The rule of training deletes punctuation from both trees by the gold's tags, and does not count an outer bracket. Under
// it, different words are an error, and a failed parse misses every phrase.
//
// # Punctuation
//
// In Penn's tags, punctuation is the comma, the colon, the full stop and both quotation tags. In universal tags it is
// PUNCT. In any other set, it is each tag of which four words in five are punctuation marks. Without tags, it is each word
// that is made of marks.
package metric
