// Package data is the catalogue of corpora, word vectors, gazetteers and unlabelled text.
//
// Every file is pinned by its SHA-256. It is taken from the cache, else from the mirror folder that
// TRELLIS_MIRROR names, else from its address, and a download first says its size and licence.
// The corpus "toy" is built in and needs no file.
package data
