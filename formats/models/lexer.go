package models

import (
	"fmt"
	"strconv"
	"strings"

	"edgewise/core/data"
)

// lexer splits the text of a BIF, DSC or Hugin file into words, quoted texts and marks. Commas count as spaces.
// After the first fault it is at the end, so that a parser need check only once.
type lexer struct {
	text    string
	class   [256]uint8
	comment string // what starts one that runs to the line's end

	token       string // "" at the end
	quoted      bool
	start, rest int // where the token starts, and what follows it
	blamed      int // the start of the statement that a fault in the model is laid to
	err         error
}

const (
	letter = iota
	space
	mark
)

func newLexer(text []byte, marks, comment string) *lexer {
	l := &lexer{text: string(text), comment: comment}
	for _, c := range []byte(" \t\r\n\f,") {
		l.class[c] = space
	}
	for _, c := range []byte(marks + `"`) {
		l.class[c] = mark
	}
	l.next()
	return l
}

func (l *lexer) failAt(place int, err error) {
	if l.err == nil && err != nil {
		before := l.text[:place]
		l.err = fmt.Errorf("line %d: %w", 1+max(strings.Count(before, "\n"), strings.Count(before, "\r")), err)
		l.token, l.quoted, l.rest = "", false, len(l.text)
	}
}

// check records a fault in what the statement says.
func (l *lexer) check(err error) { l.failAt(l.blamed, err) }

func (l *lexer) unexpected(wanted string) {
	found := data.Quote(l.token)
	if l.done() {
		found = "the end of the file"
	}
	l.failAt(l.start, fmt.Errorf("expected %s, and found %s", wanted, found))
}

func (l *lexer) done() bool { return l.token == "" && !l.quoted }

func (l *lexer) skipBlanks() {
	for l.rest < len(l.text) {
		rest, end := l.text[l.rest:], 0
		switch {
		case l.class[rest[0]] == space:
			end = 1
		case rest[0] == l.comment[0] && strings.HasPrefix(rest, l.comment):
			end = strings.IndexAny(rest, "\r\n")
		case rest[0] == '/' && strings.HasPrefix(rest, "/*"):
			if end = strings.Index(rest[2:], "*/"); end >= 0 {
				end += 4
			}
		default:
			return
		}
		if l.rest += end; end < 0 {
			l.rest = len(l.text)
		}
	}
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// next returns the token, and moves on.
func (l *lexer) next() string {
	last := l.token
	l.skipBlanks()
	start, end := l.rest, l.rest
	for end < len(l.text) && l.class[l.text[end]] == letter && (l.comment != "%" || l.text[end] != '%') {
		end++
	}
	if l.start, l.quoted = start, start < len(l.text) && l.text[start] == '"'; !l.quoted {
		l.rest = min(max(end, start+1), len(l.text))
		l.token = l.text[start:l.rest]
		return last
	}
	for end++; end < len(l.text) && l.text[end] != '"'; end++ {
		if l.text[end] == '\\' {
			end++
		}
	}
	if end >= len(l.text) {
		l.failAt(start, fmt.Errorf("a quotation is not closed"))
	} else {
		l.token, l.rest = unescaper.Replace(l.text[start+1:end]), end+1
	}
	return last
}

// at reports whether the token is a mark, or a keyword in any letter case.
func (l *lexer) at(token string) bool { return !l.quoted && strings.EqualFold(l.token, token) }

func (l *lexer) accept(token string) bool {
	found := l.at(token)
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(tokens ...string) {
	for _, token := range tokens {
		if !l.accept(token) {
			l.unexpected(strconv.Quote(token))
		}
	}
}

func (l *lexer) atName() bool { return l.quoted || l.token != "" && l.class[l.token[0]] == letter }

func (l *lexer) name() string {
	if !l.atName() {
		l.unexpected("a name")
	}
	return l.next()
}

// names reads up to a closing mark, and past it. A bar among them counts as a space.
func (l *lexer) names(into []string, closing string) []string {
	for into = into[:0]; l.until(closing); {
		if !l.accept("|") {
			into = append(into, l.name())
		}
	}
	return into
}

// until reports whether more comes before a closing mark, and otherwise moves past that.
func (l *lexer) until(closing string) bool {
	if l.done() {
		l.unexpected(strconv.Quote(closing))
	}
	return l.err == nil && !l.accept(closing)
}

// numbers reads up to a semicolon, and past it. Brackets among them count as spaces.
func (l *lexer) numbers(into []float64) []float64 {
	for into = into[:0]; l.token != ";" && l.err == nil; l.next() {
		if l.token == "(" || l.token == ")" {
			continue
		}
		number, err := strconv.ParseFloat(l.token, 64)
		if into = append(into, number); err != nil {
			l.unexpected("a number")
		}
	}
	l.next()
	return into
}

// skipStatement moves past the next semicolon.
func (l *lexer) skipStatement() {
	for l.until(";") {
		l.next()
	}
}

// skipBlock moves past the next braces, and all within them.
func (l *lexer) skipBlock() {
	for l.until("{") {
		l.next()
	}
	for depth := 1; depth > 0 && l.err == nil; {
		switch {
		case !l.until("}"):
			depth--
		case l.accept("{"):
			depth++
		default:
			l.next()
		}
	}
}
