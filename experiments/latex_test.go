//go:build integration

package experiments

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/view"
)

// It shows the recorded figures as the user's too. It needs pdflatex, which Debian has in texlive-latex-base.
func TestEveryTableFitsAPlainArticleInLaTeX(t *testing.T) {
	var article strings.Builder
	article.WriteString("\\documentclass{article}\n\\begin{document}\n")
	for _, table := range Tables() {
		must(0, view.WriteTable(&article, must(table.Fill(recorded(), recorded())), "tex"))
	}
	article.WriteString("\\end{document}\n")
	dir := t.TempDir()
	must(0, os.WriteFile(filepath.Join(dir, "tables.tex"), []byte(article.String()), 0o600))
	latex := exec.CommandContext(t.Context(), "pdflatex", "-interaction=nonstopmode", "-draftmode", "tables.tex")
	latex.Dir = dir
	log, err := latex.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	for _, overflow := range regexp.MustCompile(`Overfull .*\n.*`).FindAll(log, -1) {
		t.Errorf("%s", overflow)
	}
}
