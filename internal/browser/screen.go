package browser

import (
	"context"
	"os"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// A Screen is a way to look at a page.
type Screen struct {
	Width int64 // in CSS pixels
	Dark  bool
}

// The screens on which every page must look right.
var (
	Light = Screen{Width: 1000}
	Dark  = Screen{Width: 1000, Dark: true}
	Phone = Screen{Width: 375}
)

func (s Screen) emulate() chromedp.Action {
	scheme := "light"
	if s.Dark {
		scheme = "dark"
	}
	return chromedp.Tasks{
		chromedp.EmulateViewport(s.Width, 800),
		emulation.SetEmulatedMedia().WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}),
	}
}

// use changes the screen, and waits until the page has been laid out for it.
func (tab *Tab) use(s Screen) {
	tab.t.Helper()
	tab.run(s.emulate())
	Eval[bool](tab, `document.fonts.ready.then(() => new Promise(done =>
		requestAnimationFrame(() => requestAnimationFrame(() => done(true)))))`)
}

// Screenshot saves the whole page, as it looks on a screen, in the PNG file at path.
func (tab *Tab) Screenshot(s Screen, path string) {
	tab.t.Helper()
	tab.use(s)
	var png []byte
	tab.run(chromedp.FullScreenshot(&png, 100))
	tab.save(path, png)
}

// Print saves the page as the PDF file at path.
func (tab *Tab) Print(path string) {
	tab.t.Helper()
	var pdf []byte
	tab.run(chromedp.ActionFunc(func(ctx context.Context) (err error) {
		pdf, _, err = page.PrintToPDF().Do(ctx)
		return err
	}))
	tab.save(path, pdf)
}

func (tab *Tab) save(path string, content []byte) {
	tab.t.Helper()
	if err := os.WriteFile(path, content, 0o644); err != nil {
		tab.t.Fatal(err)
	}
}
