package export

import (
	"go/scanner"
	gotoken "go/token"
	"strings"
)

// A token is a stretch of source code, with the CSS class that colours it, if any does.
type token struct{ Text, Class string }

// highlight splits a cell's source into tokens that join up to it again. The source need not be valid Go.
func highlight(source string) (tokens []token) {
	source = strings.ReplaceAll(source, "\r", "") // The scanner would drop them from comments and raw strings.
	file := gotoken.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, scanner.ScanComments)
	done := 0
	for position, kind, text := s.Scan(); kind != gotoken.EOF; position, kind, text = s.Scan() {
		var class string
		switch {
		case kind.IsKeyword():
			class = "keyword"
		case kind == gotoken.COMMENT:
			class = "comment"
		case kind.IsLiteral() && kind != gotoken.IDENT:
			class = "literal"
		default:
			continue
		}
		start := file.Offset(position)
		tokens = append(tokens, token{Text: source[done:start]}, token{text, class})
		done = start + len(text)
	}
	if done < len(source) {
		tokens = append(tokens, token{Text: source[done:]})
	}
	return tokens
}
