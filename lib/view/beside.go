package view

import "html/template"

// Beside sets views side by side, or one below another where the screen is too narrow.
func Beside(views ...View) View {
	all := Stack(views...)
	if all.err != nil {
		return all
	}
	var bodies []template.HTML
	for _, v := range views {
		bodies = append(bodies, v.html)
	}
	beside := render("beside", bodies, all.text)
	beside.charts = all.charts
	return beside
}

// Titled is views under a small heading.
func Titled(title string, views ...View) View {
	return Stack(render("heading", title, title), Stack(views...))
}
