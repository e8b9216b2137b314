package view

import "html/template"

// A Link is text that leads to a page or a file. With no Target it is plain text.
type Link struct{ Text, Target string }

// Links is a line of links after a label. It is empty if there are none.
func Links(label string, links ...Link) View {
	if len(links) == 0 {
		return View{}
	}
	return render("links", struct {
		Label string
		Links []Link
	}{label, links}, label+": "+distinct(links, ", ", func(l Link) string { return l.Text }))
}

// Topic is an entry of an index: a title and prose as [Text] takes it, with views beside them, or below on a phone.
func Topic(title, text string, views ...View) View {
	body := Stack(views...)
	return body.within(render("topic", struct {
		Title, Text string
		Body        template.HTML
	}{title, text, body.html}, title+"\n"+text+"\n"+body.text))
}

// Finding is like a [Topic], but its views have the whole width, below its prose.
func Finding(title, text string, views ...View) View {
	body := Stack(views...)
	return body.within(render("finding", struct {
		Title, Text string
		Body        template.HTML
	}{title, text, body.html}, title+"\n"+text+"\n"+body.text))
}

// Fold hides views under a summary line, until the reader opens it.
func Fold(summary string, views ...View) View {
	body := Stack(views...)
	return body.within(render("details", struct {
		Summary string
		Body    template.HTML
	}{summary, body.html}, summary+"\n"+body.text))
}

// within is outer, which was drawn around v, with the error and the charts of v.
func (v View) within(outer View) View {
	if v.err != nil {
		return v
	}
	outer.charts = v.charts
	return outer
}
