// Package data is the catalogue of corpora, word vectors, gazetteers and unlabelled text.
//
// Every file is pinned by its SHA-256. It is taken from the cache, else from the mirror folder that
// TRELLIS_MIRROR names, else from its address, and a download first says its size and licence.
// The corpus "toy" is built in and needs no file.
//
// A mirror has the paths of pins.tsv and treebanks.tsv, each plain or with .gz added. A treebank of many files may instead
// be one archive in its folder, such as gum/const.tar.gz, from which only the pinned files are unpacked. A mirror's file
// with the wrong hash is an error.
package data
