// Package tagger holds the models that give each word a tag: for parts of speech, chunks, named entities,
// word segmentation and semantic roles.
//
// Every tagger is a [Config]: inputs, an encoder over them, and an output that says which tag sequences there are and
// how they score. A preset such as [BiLSTM] is a Config with published choices, which you may change before training it:
//
//	recipe := tagger.BiLSTM(model.Quick).With(model.SLL)
//	recipe.Hidden = 200
//	chunker := store.Train(recipe, data.Must("conll2000"))
package tagger
