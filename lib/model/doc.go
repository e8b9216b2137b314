// Package model is the engine that runs every model, and the language in which models are described.
//
// A [Recipe] is a tree of parts. An [Encoder] turns words into vectors. A [Head] scores the parts of a structure from
// those vectors, and has a [Loss] and a decoder. Packages encoder, scorer and head hold Trellis's parts, and a part of
// your own is as good as these once [Register] has named it. A preset, such as tagger.BiLSTM, is a function from a
// [Profile] to a Recipe. Package store trains recipes and reopens their models.
//
// # Settings
//
// A part is a struct, and each of its fields is a setting or another part. These tags describe a field:
//
//	set:"key"     its name for --set and in saved models; by default the field's name in lower case
//	also:"a b"    other names, for use where no field has them as its own
//	help:"…"      one line for the user
//	min, max      the bounds of a number
//	of:"a b"      the choices of a string, or of each item of a List
//	when:"k=v"    it is read only if the nearest setting k is v (or, with !=, is not); | stands for "or"
//	required:""   a string that may not be empty
//	optional:""   a part that may be nil, which --set spells none
//	prefix:"p-"   its choices are the parts whose names start so, and --set leaves that out
//
// A field that is left at a zero value which it may not have takes that of the registered part.
// A saved model lacks the settings that were added after it, so a new setting's zero must mean what was done before.
//
// # The life of a model
//
// A head's Build gets a [Builder]. It sets the task, builds the encoder through the builder, declares its own weights, and
// returns an [Output]. Training calls the output's Learn once for each grid. In prediction, annotators add the layers that
// plain text lacks, Decode answers each batch, and the task writes the answers into the sentences. To reopen a model, the
// same Build runs with no corpus, and takes its vocabularies and weights from the archive.
//
// The builder knows which part is being built, so a [Group] can give one part's weights their own rate or decay, or freeze
// them. A part that cannot work in a recipe calls [Builder.Refuse]. For fine-tuning, every axis with one index for each
// symbol of an open vocabulary grows; the builder's Axis describes any other layout.
package model
