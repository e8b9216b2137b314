package ipynb_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func ExampleRead() {
	n, err := ipynb.Read(strings.NewReader(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["%%\n", "f()"]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %q\n", n.Cells[0].Type, n.Cells[0].Source)
	// Output: code "%%\nf()"
}

const saved = `{
 "cells": [
  {
   "cell_type": "markdown",
   "id": "a",
   "metadata": {
    "nbgrader": {
     "points": 2
    }
   },
   "source": [
    "# 树 <s> & \n",
    "text"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": null,
   "id": "b",
   "metadata": {},
   "outputs": [
    {
     "name": "stdout",
     "output_type": "stream",
     "text": [
      "1\n"
     ]
    },
    {
     "data": {
      "application/json": {
       "a": 1
      },
      "text/html": [
       "<b>"
      ]
     },
     "execution_count": 3,
     "metadata": {},
     "output_type": "execute_result"
    },
    {
     "ename": "ERROR",
     "evalue": "",
     "output_type": "error",
     "traceback": []
    }
   ],
   "source": []
  }
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func TestANotebookIsWrittenAsItWasRead(t *testing.T) {
	for _, file := range []string{saved, "\uFEFF" + strings.ReplaceAll(saved, "\n", "\r\n")} {
		n, err := ipynb.Read(strings.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := n.Write(&out); err != nil || out.String() != saved {
			t.Errorf("got %v and:\n%s", err, &out)
		}
	}
}

func TestReadSaysWhatIsWrong(t *testing.T) {
	for want, file := range map[string]string{
		"line 1: not a notebook":           "",
		"line 3: not a notebook":           "{\n\n<<<<<<< HEAD",
		"line 2: bytes that are not UTF-8": "{\n\"cells\": \"caf\xe9\"}",
		"its nbformat is 3":                `{"nbformat": 3}`,
		"cannot unmarshal":                 `{"nbformat": 4, "cells": [{"source": 5}]}`,
		`unknown type "poem"`:              `{"nbformat": 4, "cells": [{"cell_type": "poem"}]}`,
	} {
		if _, err := ipynb.Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
