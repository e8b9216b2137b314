// Package scorer holds the parts that give a score to each part of a structure: to tags and moves, segments, arcs,
// the actions of a parser, spans, anchored rules and whole trees. A head holds them, and says what is done with the scores.
package scorer
