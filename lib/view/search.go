package view

import (
	_ "embed" // for the script
	"encoding/json"
	"html/template"
)

// A Filter is a menu above a list of entries.
type Filter struct {
	Name    string
	Choices []string
}

// An Entry is one thing that can be searched for.
type Entry struct {
	View    View
	Text    string     // in which the words of a search are sought, in any letter case
	Matches [][]string // each has a choice for every filter; the entry is shown if one of them agrees with all the menus
}

//go:embed search.js
var searchScript string

// Search lists entries under a search box and menus. Where scripts do not run, it is the whole list without those.
func Search(filters []Filter, entries []Entry) View {
	if len(entries) == 0 {
		return note("There are no sentences to show.")
	}
	type entry struct {
		Text, Matches string
		Body          template.HTML
	}
	list := struct {
		Filters []Filter
		Entries []entry
		Script  template.JS
	}{Filters: filters, Script: template.JS(searchScript)}
	var views []View
	for _, e := range entries {
		matches, _ := json.Marshal(e.Matches) // Any strings can be written.
		list.Entries = append(list.Entries, entry{e.Text, string(matches), e.View.html})
		views = append(views, e.View)
	}
	all := Stack(views...)
	if all.err != nil {
		return all
	}
	return render("search", list, all.text)
}
