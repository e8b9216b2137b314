// Package depparser builds dependency parsers: graph-based and transition-based, under local and global losses.
//
// A graph-based parser scores every arc at once, and a dynamic program or a spanning-tree algorithm finds the best tree.
// A transition-based parser scores the actions of a stack machine one step at a time, and searches with a beam.
// A [Config] picks the encoder, the scorer, the system and the loss; the presets, such as [Biaffine] and [Chen2014],
// are the published choices. Train one with package store.
//
// Heads count words from 1, and 0 is the root. Every answer is a tree with one root, unless Decoder is [Greedy].
package depparser
