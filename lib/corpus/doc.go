// Package corpus holds sentences with their annotation, and reads and writes the files that they come in.
//
// [ReadFile] reads a whole annotated file and [FromFiles] or [FromPaths] makes a [Corpus] of several. [Open] streams a
// file for prediction, and [Record.Write] gives each sentence back in the form that it came in.
// All of them take gzip, bzip2, any line ending, byte-order marks, a folder, and "-" for standard input.
//
// The same functions read and write the exports of annotation tools, and [Convert] moves a file from one [Format] to another.
//
// A file of bracketed trees gives each sentence a [Tree] under TOP, without traces or function tags.
//
// A fault in a file is an error that names the file and the line. Whatever a reader skips or decides
// for itself, it says in its notes. Spans are half-open and count words from 0; a [Scheme] turns them into tags.
package corpus
