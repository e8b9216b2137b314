package data

import (
	"context"
	"io"
)

// The resources that are not corpora.
var (
	gloveEntry      = Entry{Name: "glove", Summary: "GloVe 6B word vectors in 100 dimensions", Licence: "PDDL 1.0", Open: true}
	gazetteersEntry = Entry{Name: "gazetteers", Summary: "lists of names", Licence: "public domain (US Census); LGPL 3.0 (GATE ANNIE)", Open: true}
	textEntry       = Entry{Name: "text", Summary: "unlabelled English", Licence: "CC BY-SA 3.0 and 4.0 (Wikipedia); CC BY 2.5 (Wikinews)", Open: true}
)

// Get makes sure that a corpus, or "glove", "gazetteers" or "text", is in the cache and can be used offline.
func Get(ctx context.Context, name string, log io.Writer) (entry Entry, err error) {
	switch name {
	case gloveEntry.Name, CommonGloVe:
		entry = gloveEntry
		_, err = Vectors(ctx, name, log)
	case gazetteersEntry.Name:
		entry = gazetteersEntry
		_, err = Gazetteers(ctx, log)
	case textEntry.Name:
		entry = textEntry
		_, err = Text(ctx, log)
	default:
		var r recipe
		if r, err = find(name); err == nil {
			entry = r.Entry
			entry.Bytes = totalBytes(r.files)
			_, err = Load(ctx, name, "", log)
		}
	}
	entry.Cached = err == nil
	return entry, err
}
