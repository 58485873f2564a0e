package data

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRecordBytes = 32 << 20
	sampleBytes    = 128 << 10
)

// records yields a file's rows of cells, with their line numbers, and then io.EOF.
// The cells' slice lasts until the next call.
type records func() (cells []string, line int, err error)

// Decode turns a source into UTF-8. Without a label or a byte-order mark, it must be UTF-8 already.
func Decode(source io.Reader, label string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if label != "" {
		named, err := htmlindex.Get(label)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; usual ones are windows-1252, macintosh, utf-16le, shift_jis and gbk", label)
		}
		if named != unicode.UTF8 {
			decoder = named.NewDecoder()
		}
	}
	return transform.NewReader(source, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator)), nil
}

// Unmarked follows a byte-order mark, and leaves any other text as it is.
func Unmarked(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop))
}

// lineEnds turns CR and CRLF into LF, and stops at text that cannot be a table.
type lineEnds struct {
	reader  io.Reader
	afterCR bool
	lines   int
	pending int // bytes since the last whole record
	err     error
}

func (l *lineEnds) Read(p []byte) (int, error) {
	if l.err != nil {
		return 0, l.err
	}
	n, err := l.reader.Read(p)
	if l.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept := 0
		for _, b := range p[:n] {
			skip := b == '\n' && l.afterCR
			if l.afterCR = b == '\r'; l.afterCR {
				b = '\n'
			}
			if !skip {
				p[kept] = b
				kept++
			}
		}
		n = kept
	}
	if at := bytes.IndexByte(p[:n], 0); at >= 0 {
		n, err = at, encoding.ErrInvalidUTF8
	}
	l.lines += bytes.Count(p[:n], []byte{'\n'})
	if l.pending += n; l.pending > maxRecordBytes {
		err = fmt.Errorf("a row is longer than %d MB; look for a quote that is never closed", maxRecordBytes>>20)
	}
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = fmt.Errorf("line %d is not UTF-8 text; name the file's encoding with --encoding (Excel on Windows uses windows-1252), or save it as CSV UTF-8 or .xlsx", l.lines+1)
	}
	l.err = err
	return n, err
}

// textRecords splits delimited text, and returns the separator that it used.
func textRecords(source io.Reader, options Options) (records, rune, error) {
	decoded, err := Decode(source, options.Encoding)
	if err != nil {
		return nil, 0, err
	}
	filter := &lineEnds{reader: decoded}
	buffered := bufio.NewReaderSize(filter, sampleBytes)
	sample, err := buffered.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	separator, err := chooseSeparator(string(sample), options.Separator)
	if err != nil {
		return nil, 0, err
	}
	reader := newSplitter(buffered, separator)
	// Cells are trimmed later anyway; here it is slow, and matters only before a quote.
	reader.TrimLeadingSpace = separator == ' ' || reader.TrimLeadingSpace && bytes.Contains(sample, []byte(string(separator)+" "))
	return func() ([]string, int, error) {
		cells, err := reader.Read()
		if err != nil {
			return nil, 0, err
		}
		filter.pending = 0
		line, _ := reader.FieldPos(0)
		if last, _ := reader.FieldPos(len(cells) - 1); last != line || strings.IndexByte(cells[len(cells)-1], '\n') >= 0 {
			err = checkQuotes(cells, line, separator)
		}
		return cells, line, err
	}, separator, nil
}

func newSplitter(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.LazyQuotes = true // people type 5" unquoted
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// checkQuotes refuses a cell that has swallowed the rows after it.
func checkQuotes(cells []string, line int, separator rune) error {
	for _, cell := range cells {
		_, rest, broken := strings.Cut(cell, "\n")
		next, _, _ := strings.Cut(rest, "\n")
		if broken && (separator != ' ' && strings.Count(next, string(separator)) >= max(len(cells)-1, 1) && strings.Contains(rest, "\n") || strings.Count(rest, "\n") > 200) {
			return fmt.Errorf("line %d opens a quote that is not closed: %s", line, Quote(cell))
		}
	}
	return nil
}
