// Package conparser holds the constituency parsers.
//
// Every parser is a [Config]. Its output says what gets a score: each labelled span, or each rule of a binary grammar
// where it is anchored in the sentence. A preset such as [SpanCRF] is a Config with published choices, which you may
// change before training it:
//
//	recipe := conparser.SpanCRF(model.Quick)
//	recipe.Span = conparser.Differences
//	parser := store.Train(recipe, data.Must("gum"))
//
// A parser carries a tagger, so it parses plain text. A unary chain of phrases, such as S over VP, is one label.
package conparser
