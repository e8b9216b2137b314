package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A fileNote is something that a reader says about one file.
type fileNote struct{ path, text string }

var countedNote = regexp.MustCompile(`^(.*?)(?:: (\d+))?$`)

// summarise says once what several files of a folder have in common, adding up the counts that end their notes.
func summarise(notes []fileNote) []string {
	type group struct {
		first      fileNote
		files, sum int
	}
	var order []string
	groups := map[string]*group{}
	for _, note := range notes {
		parts := countedNote.FindStringSubmatch(note.text)
		if groups[parts[1]] == nil {
			order, groups[parts[1]] = append(order, parts[1]), &group{first: note}
		}
		n, _ := strconv.Atoi(parts[2]) // 0 if there is no count
		groups[parts[1]].files++
		groups[parts[1]].sum += n
	}
	var lines []string
	for _, text := range order {
		g := groups[text]
		if g.files == 1 {
			lines = append(lines, g.first.path+": "+g.first.text)
		} else {
			lines = append(lines, fmt.Sprintf("%s and %d more: %s%s", g.first.path, g.files-1, text, noteIf(g.sum > 0, ": %d", g.sum)))
		}
	}
	return lines
}

// noteIf formats a note, or is empty.
func noteIf(when bool, format string, args ...any) string {
	if !when {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// said leaves out the empty notes.
func said(notes ...string) []string {
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// A tally counts what a reader skips or repairs, by kind.
type tally struct {
	kinds  []string // in the order met
	counts map[string]int
}

func (t *tally) add(kind string, n int) {
	if n == 0 {
		return
	}
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	if t.counts[kind] == 0 {
		t.kinds = append(t.kinds, kind)
	}
	t.counts[kind] += n
}

func (t *tally) notes() []string {
	var notes []string
	for _, kind := range t.kinds {
		notes = append(notes, fmt.Sprintf("%s: %d", kind, t.counts[kind]))
	}
	return notes
}
