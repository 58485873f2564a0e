package data

import (
	"strconv"
	"strings"
)

// runs reports whether a spreadsheet would take text, without its leading apostrophes, for a formula.
func runs(text string) bool {
	text = strings.TrimLeft(text, "'")
	return len(text) > 1 && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

// Defuse puts an apostrophe before a cell that a spreadsheet would run. Numbers stay as they are.
func Defuse(cell string) string {
	if !runs(cell) {
		return cell
	}
	if _, notNumber := strconv.ParseFloat(cell, 64); notNumber == nil {
		return cell
	}
	return "'" + cell
}

// Restore undoes Defuse.
func Restore(cell string) string {
	if strings.HasPrefix(cell, "'") && runs(cell) {
		return cell[1:]
	}
	return cell
}
