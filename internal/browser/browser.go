// Package browser lets tests open a page in headless Chromium and see what a reader would get.
// Tests that use it belong behind the build tag "integration": they fail where Chromium is missing.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A Tab is an open page. Its methods fail the test on an error.
type Tab struct {
	t   testing.TB
	ctx context.Context

	mu       sync.Mutex
	problems []string
}

// Open starts Chromium on the HTML file at path, and closes it when the test ends.
func Open(t testing.TB, path string) *Tab {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: path}).String()
	tab := &Tab{t: t, ctx: start(t, 3*time.Minute)}
	chromedp.ListenTarget(tab.ctx, func(event any) {
		if problem := problemIn(event, address); problem != "" {
			tab.mu.Lock()
			defer tab.mu.Unlock()
			tab.problems = append(tab.problems, problem)
		}
	})
	tab.run(Light.emulate(), chromedp.Navigate(address))
	return tab
}

// Visit starts Chromium on an application that the test serves, and closes it when the test ends.
// The application may make requests and log errors, and the test may take long.
func Visit(t testing.TB, address string) *Tab {
	t.Helper()
	tab := &Tab{t: t, ctx: start(t, 20*time.Minute)}
	tab.run(Light.emulate(), chromedp.Navigate(address))
	return tab
}

func start(t testing.TB, limit time.Duration) context.Context {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if found < 0 {
		t.Fatal("this test needs Chromium: none of ", strings.Join(names, ", "), " is on PATH")
	}
	// Without a UserDataDir option, chromedp makes a fresh profile and removes it afterwards.
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(names[found]), chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute),
	}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync", "disable-dev-shm-usage", "hide-scrollbars",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), limit)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	return ctx
}

// problemIn describes an event that a sound offline page at address never causes, and is empty for any other.
func problemIn(event any, address string) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return e.ExceptionDetails.Error()
	case *runtime.EventConsoleAPICalled:
		if e.Type == runtime.APITypeError || e.Type == runtime.APITypeWarning {
			var words []string
			for _, argument := range e.Args {
				words = append(words, string(argument.Value)+argument.Description)
			}
			return fmt.Sprintf("console.%s: %s", e.Type, strings.Join(words, " "))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == log.LevelError {
			return "console: " + e.Entry.Text
		}
	case *network.EventRequestWillBeSent:
		shared := address[:strings.LastIndex(address, "/")] + "/charts.js" // the one file that a site's pages share
		if e.Request.URL != address && e.Request.URL != shared && !strings.HasPrefix(e.Request.URL, "data:") {
			return "request for " + e.Request.URL
		}
	}
	return ""
}

func (tab *Tab) run(actions ...chromedp.Action) {
	tab.t.Helper()
	if err := chromedp.Run(tab.ctx, actions...); err != nil {
		tab.t.Fatal("Chromium: ", err)
	}
}

// Eval returns the value of a JavaScript expression in the page, waiting for it if it is a promise.
func Eval[T any](tab *Tab, expression string) (value T) {
	tab.t.Helper()
	tab.run(chromedp.Evaluate(expression, &value, func(p *runtime.EvaluateParams) *runtime.EvaluateParams {
		return p.WithAwaitPromise(true)
	}))
	return value
}

// Text is what a reader can select on the page, the labels of live charts included.
func (tab *Tab) Text() string {
	tab.t.Helper()
	return Eval[string](tab, "document.body.innerText")
}

// Click clicks the first element that a CSS selector finds, once there is one to be seen.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.run(chromedp.Click(selector, chromedp.ByQuery))
}

// Type presses keys, in the element that has the focus. "\t" is Tab, and "\r" is Enter.
func (tab *Tab) Type(keys string) {
	tab.t.Helper()
	tab.run(chromedp.KeyEvent(keys))
}
