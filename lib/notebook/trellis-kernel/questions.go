package main

import (
	"context"
	"log"
	"runtime/debug"
	"unicode/utf8"

	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// answerQuestions answers Tab and Shift-Tab.
func (k *kernel) answerQuestions(ctx context.Context, questions <-chan wire.Message) {
	for request := range questions {
		question := wire.Read[wire.Question](request.Content)
		letters := []rune(question.Code)
		question.Cursor = min(max(question.Cursor, 0), len(letters))
		cursor := len(string(letters[:question.Cursor]))
		if request.Type == "complete_request" {
			k.reply(k.jupyter.Shell, request, wire.Answer(request, "complete_reply", k.complete(ctx, question, cursor)))
		} else {
			k.reply(k.jupyter.Shell, request, wire.Answer(request, "inspect_reply", k.help(ctx, question, cursor)))
		}
	}
}

// complete takes the question's cursor in bytes, as help does.
func (k *kernel) complete(ctx context.Context, question wire.Question, cursor int) (reply wire.Completions) {
	defer survive()
	reply = wire.Completions{Status: "ok", Matches: []string{}, Start: question.Cursor, End: question.Cursor}
	typed, names, err := k.editor.Complete(ctx, question.Code, cursor)
	if err != nil {
		log.Print("no completion: ", err)
	}
	reply.Matches = append(reply.Matches, names...)
	reply.Start -= utf8.RuneCountInString(typed)
	return reply
}

func (k *kernel) help(ctx context.Context, question wire.Question, cursor int) (reply wire.Help) {
	defer survive()
	reply.Status = "ok"
	text, err := k.editor.Help(ctx, question.Code, cursor)
	if err != nil {
		log.Print("no help: ", err)
	}
	reply.Data.Text = text
	reply.Found = text != ""
	return reply
}

// survive keeps the kernel, and the cell that may be training in it, if half-typed code upsets the type checker.
func survive() {
	if cause := recover(); cause != nil {
		log.Printf("%v\n%s", cause, debug.Stack())
	}
}
