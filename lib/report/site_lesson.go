package report

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/notebook/export"
	"github.com/trellis/trellis/lib/notebook/ipynb"
	"github.com/trellis/trellis/lib/view"
)

func (s site) writeLesson(ctx context.Context, name string) error {
	path := s.lessons[name]
	lesson, err := ipynb.ReadFile(path)
	if err != nil {
		return err
	}
	options := export.Options{Title: name, Dir: filepath.Dir(path), Home: homePage, After: s.around(name)}
	options.Pages = s.pagesFrom("notebooks")
	if err := s.WriteHTML(ctx, name, func(w io.Writer) error { return export.HTML(ctx, w, lesson, options) }); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// around leads from a lesson to those before and after it, and to the tables of its topics.
func (s site) around(lesson string) view.View {
	names := slices.Sorted(maps.Keys(s.lessons))
	i := slices.Index(names, lesson)
	var near []view.Link
	if i > 0 {
		near = append(near, view.Link{Text: "← " + names[i-1], Target: s.lessonTarget(names[i-1])})
	}
	near = append(near, view.Link{Text: "all of them", Target: contentsPage})
	if i+1 < len(names) {
		near = append(near, view.Link{Text: names[i+1] + " →", Target: s.lessonTarget(names[i+1])})
	}
	var tables []string
	for _, l := range lectures {
		for _, t := range l.topics {
			if slices.Contains(strings.Fields(t.lessons), lesson) {
				tables = append(tables, strings.Fields(t.tables)...)
			}
		}
	}
	slices.Sort(tables)
	return view.Stack(view.Links("Lessons", near...), links("Results", strings.Join(slices.Compact(tables), " "), s.tableTarget))
}
