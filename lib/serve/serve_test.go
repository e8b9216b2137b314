package serve

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/internal/modeltest"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
	"github.com/trellis/trellis/lib/result"
)

func start(t *testing.T, options Options) *Server {
	m := modeltest.Start(t, tagger.LinearCRF(model.Quick), modeltest.Names()).Fit(t).Reopened()
	options.Address = ":0"
	s := modeltest.Must(Start(m, options))
	t.Cleanup(func() { modeltest.Must(0, s.Close()) })
	return s
}

// ask gives the server's handler one request, with no connection.
func ask(s *Server, method, address, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.http.Handler.ServeHTTP(w, httptest.NewRequest(method, address, strings.NewReader(body)))
	return w
}

func TestRequestsGetTheirAnswerOrTheReason(t *testing.T) {
	s := start(t, Options{MaxBytes: 30_000})
	if !s.Loopback || !strings.HasPrefix(s.URL, "http://127.0.0.1:") {
		t.Errorf("with no host it listens on %s", s.URL)
	}
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"POST", "/predict", `{"text": "Mira left New York", "n": 1}`, 200, `{"start":10,"end":18,"text":"New York","label":"LOC"`},
		{"POST", "/predict", ` [{"text": "", "id": "a"}, {"text": ""}]`, 200, `[{"id":"a","text":"","spans":[]},{"text":"","spans":[]}]`},
		{"POST", "/predict", `[]`, 200, `[]`},
		{"POST", "/predict?marginals=true", `{"text": "Mira"}`, 200, `"marginals":{"B-LOC":`},
		{"POST", "/predict?marginal=true", `{"text": "Mira"}`, 400, `no parameter`},
		{"POST", "/predict", `Mira left`, 400, `{"error":"send`},
		{"POST", "/predict", `[null]`, 400, `must be a JSON object`},
		{"POST", "/predict", strings.Repeat(" ", 30_001), 413, `limit of 30000 bytes`},
		{"POST", "/predict", `{"text": "` + strings.Repeat("a ", 10_001) + `"}`, 422, `10001 words`},
		{"GET", "/predict", "", 405, ""},
		{"GET", "/model", "", 200, `"task":"ner"`},
		{"GET", "/?text=Mira+left+New+York", "", 200, `>LOC</small>`},
		{"GET", "/?text=%22%3E%3Cb%3E", "", 200, `value="&#34;&gt;&lt;b&gt;"`},
		{"GET", "/?text=" + strings.Repeat("a", maxTyped+1), "", 413, `at most 2000 bytes`},
	} {
		if w := ask(s, c.method, s.URL+c.path, c.body); w.Code != c.status || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%.40s %.40s: %d %.300s", c.path, c.body, w.Code, w.Body)
		}
	}
	if w := ask(s, "GET", "http://elsewhere.invalid/model", ""); w.Code != http.StatusForbidden {
		t.Errorf("under another name: %d", w.Code)
	}
	s.options.Timeout = time.Nanosecond
	if w := ask(s, "POST", s.URL+"/predict", `{"text": "Mira"}`); w.Code != http.StatusServiceUnavailable {
		t.Errorf("out of time: %d", w.Code)
	}
	for range maxRequests {
		s.slots <- struct{}{}
	}
	if w := ask(s, "GET", s.URL+"/model", ""); w.Code != http.StatusServiceUnavailable {
		t.Errorf("when full: %d", w.Code)
	}
}

func TestConcurrentClientsGetTheirOwnAnswers(t *testing.T) {
	s := start(t, Options{})
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	var clients errgroup.Group
	for i := range 32 {
		body := `{"text": "` + strings.Repeat("left ", i) + strings.Repeat(`Mira left New York\n`, 1+i/31*batchWords/2) + `"}`
		want := ask(s, "POST", s.URL+"/predict", body).Body.String()
		clients.Go(func() error {
			response, err := client.Post(s.URL+"/predict", "application/json", strings.NewReader(body))
			if err != nil {
				return err
			}
			defer response.Body.Close()
			got, err := io.ReadAll(response.Body)
			if string(got) != want || !strings.Contains(want, "LOC") {
				t.Errorf("client %d got %.300s", i, got)
			}
			return err
		})
	}
	modeltest.Must(0, clients.Wait())
}

func TestWaitingJobsShareABatchAndFailAlone(t *testing.T) {
	var sizes []int
	b := batcher{jobs: make(chan job, 3), explain: func(sentences []corpus.Sentence) (analyses []result.Analysis, err error) {
		sizes = append(sizes, len(sentences))
		for _, s := range sentences {
			switch s.Words[0] {
			case "error":
				return nil, errors.New("refused")
			case "panic":
				panic("broken")
			}
			analyses = append(analyses, result.Analysis{Tagging: result.Tagging{Words: s.Words}})
		}
		return analyses, nil
	}}
	for _, words := range [][]string{{"a", "b", "c"}, {"error", "d", "panic"}} {
		var jobs []job
		for _, word := range words {
			jobs = append(jobs, job{sentences: []corpus.Sentence{{Words: []string{word}}}, done: make(chan outcome, 1)})
			b.jobs <- jobs[len(jobs)-1]
		}
		b.answer(b.gather(<-b.jobs))
		for i, word := range words {
			if o := <-jobs[i].done; (o.err != nil) != (len(word) > 1) || o.err == nil && o.analyses[0].Words[0] != word {
				t.Errorf("%s got %+v", word, o)
			}
		}
	}
	if !slices.Equal(sizes, []int{3, 3, 1, 1, 1}) {
		t.Errorf("the batches had %v sentences", sizes)
	}
}
