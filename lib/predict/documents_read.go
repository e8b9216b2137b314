package predict

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/trellis/trellis/internal/text"
	"github.com/trellis/trellis/lib/corpus"
)

// maxDocumentBytes bounds the memory that one document can take.
const maxDocumentBytes = 16 << 20

var (
	errLongDocument = fmt.Errorf("the document is longer than the limit of %d bytes", maxDocumentBytes)
	startsObject    = regexp.MustCompile(`^\s*\{\s*["}]`)
	startsArray     = regexp.MustCompile(`^\s*\[\s*(\{\s*("|$)|$)`)
)

// A documentReader finds the documents in files.
type documentReader struct {
	options       Options
	visit         func(Document) error
	beforeWaiting func() error // see [text.Pipe]
}

// read visits the documents of a file, of a folder, or of standard input for "-".
func (r documentReader) read(path string) error {
	if path == "-" {
		return r.readOpen(os.Stdin, "standard input", "")
	}
	paths, err := corpus.DataFiles(path)
	if err != nil {
		return err
	}
	for _, file := range paths {
		inFolder := ""
		if file != path {
			inFolder, _ = filepath.Rel(path, file) // It was joined to path.
		}
		if err := r.readFile(file, filepath.ToSlash(inFolder)); err != nil {
			return err
		}
	}
	return nil
}

func (r documentReader) readFile(path, inFolder string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.readOpen(file, path, inFolder)
}

// readOpen reads a file as JSONL if it starts with an object and no format is given. Other text is a document a line,
// unless it is prose or lies in a folder, where its name is inFolder: then all of it is one document.
func (r documentReader) readOpen(file *os.File, name, inFolder string) error {
	input, err := r.decoded(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if text.IsPipe(file) {
		pipe := text.NewPipe(input)
		defer pipe.Close()
		pipe.BeforeWaiting = r.beforeWaiting
		input = pipe
	}
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxDocumentBytes)
	lines.Split(scanWholeLines)
	byLine := inFolder == "" && r.options.Format != corpus.Prose
	var whole strings.Builder
	var started, isJSON bool
	number := 1
	for ; lines.Scan(); number++ {
		line := lines.Text()
		blank := strings.TrimSpace(line) == ""
		if !started && !blank && r.options.Format == "" {
			started = true
			isJSON = startsObject.MatchString(line) || strings.HasSuffix(name, ".jsonl")
			if startsArray.MatchString(line) {
				return fmt.Errorf("%s is a JSON array: give one object a line, as jq -c '.[]' writes, or pass --format text", name)
			}
		}
		switch {
		case !utf8.ValidString(line) || strings.Contains(line, "\x00"):
			err = errors.New("bytes that are not UTF-8 text: name the encoding, such as --encoding windows-1252")
		case isJSON && blank:
		case isJSON:
			err = r.visitObject(line, lineID(inFolder, number))
		case byLine:
			err = r.visit(Document{ID: lineID("", number), Text: strings.TrimRight(line, "\r\n")})
		case whole.Len()+len(line) > maxDocumentBytes:
			err = errLongDocument
		default:
			whole.WriteString(line)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if err = lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: %w", name, number, errLongDocument)
	}
	if err == nil && !isJSON && !byLine {
		if inFolder == "" {
			inFolder = filepath.Base(name)
		}
		err = r.visit(Document{ID: quoted(inFolder), Text: whole.String()})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r documentReader) decoded(file io.Reader) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if name := r.options.Encoding; name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, fmt.Errorf("unknown --encoding %q: try utf-8, utf-16le, latin1, windows-1252 or gb18030", name)
		}
		decoder = encoding.NewDecoder()
	}
	input, _, err := text.Open(file, decoder)
	return input, err
}

func (r documentReader) visitObject(line string, id json.RawMessage) error {
	var d Document
	if err := json.Unmarshal([]byte(line), &d); err != nil {
		return fmt.Errorf("read as JSONL: %w", err)
	}
	if d.ID == nil {
		d.ID = id
	}
	return r.visit(d)
}

// scanWholeLines is bufio.ScanLines that keeps the ends of the lines, which offsets count.
func scanWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// lineID names a document by its line, and by its file too if that lies in a folder.
func lineID(inFolder string, number int) json.RawMessage {
	if inFolder == "" {
		return json.RawMessage(strconv.Itoa(number))
	}
	return quoted(fmt.Sprintf("%s:%d", inFolder, number))
}

func quoted(name string) json.RawMessage {
	id, _ := compactJSON(name) // Any string can be written.
	return id
}
