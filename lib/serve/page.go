package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/view"
)

// maxTyped is the most bytes that the page draws.
const maxTyped = 2000

// page has a box to type in, and below it the structure of the text in ?text=.
func (s *Server) page(w http.ResponseWriter, r *http.Request) {
	text := r.URL.Query().Get("text")
	answer, status := s.draw(r, text)
	page := view.Page{
		Title:    s.model.Run.Name,
		Intro:    fmt.Sprintf("A model of the task `%s`. Programs send `{\"text\": \"...\"}` to `POST /predict`.", s.model.Run.Task),
		Sections: []view.Section{{Views: []view.View{view.TextForm(text), answer}}},
	}
	var body bytes.Buffer
	if err := page.WriteHTML(r.Context(), &body); err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // It fails only if the client has gone.
}

// draw shows each sentence of the text and then its JSON, or else what went wrong. It also gives the HTTP status.
func (s *Server) draw(r *http.Request, text string) (view.View, int) {
	switch limit := min(maxTyped, s.options.MaxBytes); {
	case text == "":
		return view.View{}, http.StatusOK
	case int64(len(text)) > limit:
		return view.Text(fmt.Sprintf("The page takes at most %d bytes.", limit)), http.StatusRequestEntityTooLarge
	case !utf8.ValidString(text):
		return view.Text("The text is not UTF-8."), http.StatusBadRequest
	}
	documents := []predict.Document{{Text: text}}
	analyses, status, err := s.annotate(r.Context(), documents, predict.Options{})
	if err != nil {
		return view.Text(err.Error()), status
	}
	var views []view.View
	for _, a := range analyses {
		views = append(views, view.Structure(a))
	}
	listing, err := json.MarshalIndent(documents[0], "", "  ")
	if err != nil {
		return view.Text(err.Error()), http.StatusInternalServerError
	}
	return view.Stack(append(views, view.Fold("As JSON, with offsets and probabilities", view.Listing(string(listing))))...), status
}
