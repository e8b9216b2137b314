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
//
// The manual (docs/your-data.md and docs/formats.md) describes the formats. The sections below give the rules for unusual
// files.
//
// # All files
//
// A format is recognised from the first 2,000 lines, or 1 MiB. The encoding is never guessed, and invalid bytes are an
// error. Trailing spaces, spare blank lines and a missing final newline are accepted. A folder's hidden files, READMEs and
// licences are skipped. A training set with no span or no tag is an error. These files are refused too:
//   - XML, PubTator standoff, JSON of no known tool, binary files and other kinds of compression.
//   - Files in which nearly all words hold one mark, as in 我们/r or w=Mira, unless the format is named. A segmenter's
//     training file of this kind is always refused.
//   - Span tags in another spelling, such as 0 for O, PER-B, B:PER or B-LOC+B-ORG.
//   - Tags of no known set that are numbers, or of which one is on most words, or that follow the POS tags, unless the task
//     or the columns are named.
//   - Files with more different tags than different words, unless the columns are named.
//   - Lines of equal length that could be either short sentences or words with unknown tags, unless the format is named.
//
// # Held-out data
//
// Documents are marked by -DOCSTART-, by "# newdoc", by PropBank's first column, or by being one file each. Dev is every
// 20th document or, if there are fewer, the one nearest to a twentieth of the sentences. If no documents are marked, or
// those chosen would be over a quarter or under a hundredth of the sentences, dev is the last twentieth. From 4,000
// sentences it is instead 2 to 10 evenly spaced blocks of at least 100.
//
// # Column files
//   - CoNLL-2000, 2002 and 2003, WNUT, the Broad Twitter Corpus and Universal NER need no options. Chunks are told from
//     entities by their labels. If two columns could hold the task's tags, the columns must be named.
//   - With tabs, a word may hold spaces. CSV may be quoted, but a field cannot hold a line break.
//   - A sentence ends at a blank line, an empty row or -DOCSTART-, or else where a "sentence" column takes a new value.
//   - b-per is read as B-PER, and span labels that differ only in case are one label. Penn and universal POS tags are read
//     as capitals.
//   - A row such as word,pos,tag names the columns. It is skipped with all that is above it, as is a title that cannot be a
//     row.
//   - The tags may come before the word if they are span tags, or Penn or universal POS tags.
//   - A prefix on all the words, such as WikiANN's "en:", is not part of them.
//   - "#" is a word. A line is a comment only if the words are numbered, or if it starts with "# " above a sentence and
//     cannot be a row.
//   - In a column of spans with "_" and no O in its first 2,000 lines, "_" means outside any span, and a later O is an
//     error.
//   - A file for prediction may lack the gold column, or have only words. A .conll file with one column is always tokens.
//
// # CoNLL-U and CoNLL-X
//
// A cycle, a word that is its own head, a head past the last word, and a range that does not fit its words are errors.
// Fields may be split by spaces, or saved from a spreadsheet with commas, semicolons or quotation marks; they are written
// with tabs. Penn and universal tags in small letters, and UD's relations in capitals, are read in their usual case. A
// parser's input may have "_" for HEAD and DEPREL, and DEPS stays as it was. Its input in any other format comes back as
// CoNLL-U, with sent_id, text and SpaceAfter=No.
//
// # Bracketed trees
//
// A tree may take many lines, or share one. In predicted trees, round brackets are spelt -LRB- and -RRB-, and a space
// inside a word is "_". In a PropBank file they replace the parse bits. These rules apply on reading, and the last three
// kinds of file are recognised from their start:
//   - An outer TOP, ROOT, VROOT, S1 or unlabelled bracket becomes TOP. Any other tree is put under TOP.
//   - A phrase's label is cut at its first "-", "=" or ";". Tags stay whole, and unary chains stay.
//   - -NONE- leaves are removed, and so are the phrases that they leave empty. A tree without words is skipped.
//   - -LRB-, -LCB-, -LSB- and their partners, \/, \*, <paren> and -Fpa- become the characters, also inside a word.
//   - Between trees, comments (#, %%, // and ;;), the Penn Treebank's *x* notice and lines of SGML are skipped.
//   - Penn historical files (.psd) lose their ID and CODE nodes, leaves that start with *, a 0 not tagged NUM, indices on
//     tags, glosses after ^, and IcePaHC's -lemma.
//   - In CESS a leaf is (tag word lemma), and *0* is empty. Its files are in Latin-1.
//   - Greynir loses its META and lemma nodes. There \( is a bracket, and the words of one leaf are joined with "_".
//
// # Plain text
//
// Prose joins wrapped lines. Its sentences end at a blank line, or at a ".", "!" or "?" that belongs to no abbreviation and
// comes before a capital or a digit. [TokeniserOf] chooses a model's [Tokeniser]; if the training words give no evidence,
// chunks and entities use [Penn], and the other tasks [Web]. Predictions give the words back as they were typed, but lists
// of alternatives and JSON show them as the model saw them. Lines of one word each are read as a column of words, unless
// the format is named. For segmentation, a raw line is a [Sentence] with one word for each run of characters between
// spaces, which [Characters] splits.
//
// # Semantic roles and word vectors
//
// PropBank's parse bit and roleset may be "-", as may the lemma in the format props. A file for prediction may leave out
// the predicates' columns. Plain text with marked predicates comes back as props with words.
//
// Word vectors in text are UTF-8, with or without a header line, a title or a row of column names, and are split by spaces,
// tabs, commas or semicolons. A file that covers none of the corpus's words is an error.
//
// # Other tools' formats
//
// JSON may be an array or have one object on each line, and is recognised by the keys of its first object. An object may be
// 16 MiB. Each text is a document, and its sentences end at line breaks and where those of prose would. Spans are entities
// unless the task is chunk or pos. Predictions for these formats are written as columns, CoNLL-U or trees.
//   - Hugging Face is recognised by "tokens". It gives ner_tags, chunk_tags, pos_tags or upos, and "tags" for the task. A
//     negative number is a word without a label. In Python, the tags' names are dataset.features["ner_tags"].feature.names.
//     It is written as JSONL, with tags by name.
//   - doccano is recognised by "text" with "label", "labels" or "entities". Spans are triples or objects. It is written as
//     JSONL with "label".
//   - Label Studio is recognised by "data" or "annotation_id", in the exports JSON and JSON-MIN. Tasks with no annotation
//     are left out. JSON-MIN repeats a text for each annotation, and each is read. The text is under "text", or is the only
//     string in "data". It is written as an array of tasks, for <Labels name="label" toName="text">.
//   - Prodigy is recognised by "text" with "spans" or "_input_hash". A task with tokens is one sentence. It is written as
//     JSONL with tokens.
//   - brat gives its text-bound annotations. The pieces of a discontinuous span are one span if only white space lies
//     between them, and otherwise each is a span. A text with no .ann file is left out. It is written as a folder of
//     numbered documents, with annotation.conf.
//   - WebAnno is recognised by "#FORMAT=WebAnno TSV 3", and gives entities, chunks, POS tags and dependencies. Entities are
//     the layer of named entities, or else the first custom layer of spans. A span without a value takes its layer's name,
//     and one that crosses sentences is cut between them. It is written as TSV 3.3.
//   - Word/tag text is recognised only if every word has a Penn or universal tag. The tag follows the last slash.
//   - CoNLL-2009 gives POS tags, dependencies and roles, and its task is srl by default. A predicate's role in its own
//     frame is left out. Predicted columns are read only where the gold ones are empty.
//   - CoNLL-2012 gives POS tags, trees, entities and roles, and its task is srl by default.
//   - CoNLL-U Plus is recognised by "# global.columns". It has CoNLL-U's columns in any order, and tags in a column named
//     NE, NER or CHUNK after any prefix. It is written with TRELLIS:NER and TRELLIS:CHUNK.
//   - Stanza and spaCy put entities in MISC, under ner=, NE=, name= or no key. The tag of a multiword token covers all its
//     words. Stanza's is written as ner= in IOBES, and spaCy's as NE= in IOB2.
//
// When a file of words is converted for an annotation tool, the words are joined by spaces, with the task's spans or with
// each POS tag as a span. Plain text is copied as it is. Documents stay apart in brat, CoNLL-2012 and the kinds of CoNLL-U.
package corpus
