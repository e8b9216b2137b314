package data

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
)

// A Gazetteer is the known names of one class of entity.
type Gazetteer struct {
	Class   string     // PER, LOC, ORG or MISC
	Entries [][]string // each name's words, without repeats
}

var gazetteerFiles = []struct {
	class string
	names []string
}{
	{"PER", []string{"dist.female.first", "dist.male.first", "person_female.lst", "person_male.lst", "dist.all.last"}},
	{"LOC", []string{"city.lst", "country.lst", "province.lst", "region.lst"}},
	{"ORG", []string{"company.lst", "more_company.lst", "organization.lst", "government.lst"}},
	{"MISC", []string{"country_adj.lst", "festival.lst"}},
}

// Gazetteers returns the name lists for PER, LOC, ORG and MISC, in that order, fetching them if need be.
// They come from the US Census of 1990 and GATE's ANNIE. People are single given names and surnames with a capital
// first letter, and the 88,799 surnames include many common words, so letter case matters in a look-up.
func Gazetteers(ctx context.Context, log io.Writer) ([]Gazetteer, error) {
	lists := bundle{name: "the gazetteers", licence: gazetteersEntry.Licence}
	for _, class := range gazetteerFiles {
		lists.files = append(lists.files, pinned("gazetteers", class.names...)...)
	}
	paths, err := lists.fetch(ctx, log)
	if err != nil {
		return nil, err
	}
	var all []Gazetteer
	for _, class := range gazetteerFiles {
		gazetteer, seen := Gazetteer{Class: class.class}, map[string]bool{}
		for _, file := range class.names {
			text, err := os.ReadFile(paths[0])
			if paths = paths[1:]; err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(text)) {
				if name := listedName(line, strings.HasPrefix(file, "dist.")); name != "" && !seen[name] {
					seen[name], gazetteer.Entries = true, append(gazetteer.Entries, corpus.TokenisePenn(name))
				}
			}
		}
		all = append(all, gazetteer)
	}
	return all, nil
}

// listedName takes the name from a line of the census ("MARY 2.6 2.6 1") or of ANNIE ("Åland:ISO2=AX").
// It returns "" for the few names that upstream encoded twice.
func listedName(line string, census bool) string {
	name, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), ":")
	if census && name != "" {
		name, _, _ = strings.Cut(name, " ")
		return name[:1] + strings.ToLower(name[1:])
	}
	if strings.Contains(name, "Ã") {
		return ""
	}
	return strings.TrimSpace(name)
}
