package data

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	separatorLine = regexp.MustCompile(`(?i)^"?sep=(.)"?\W*\n`)
	// A comma that cannot be a decimal mark.
	looseComma = regexp.MustCompile(`\D,|,\D|,\d+,`)
)

// chooseSeparator obeys the option or Excel's "sep=" line, and otherwise takes
// the character that splits most of the first lines into equally many cells.
func chooseSeparator(sample, option string) (rune, error) {
	switch strings.ToLower(option) {
	case "":
	case "tab", `\t`:
		return '\t', nil
	case "space":
		return ' ', nil
	default:
		if r, size := utf8.DecodeRuneInString(option); size == len(option) && !strings.ContainsRune("\"\r\n\x00\uFFFD", r) {
			return r, nil
		}
		return 0, fmt.Errorf("--separator takes one character, tab or space, not %q", option)
	}
	if match := separatorLine.FindStringSubmatch(sample); match != nil {
		return chooseSeparator("", match[1])
	}
	if end := strings.LastIndexByte(sample, '\n'); len(sample) == sampleBytes && end > 0 {
		sample = sample[:end]
	}
	best, bestShare := ',', 0.0
	for _, separator := range "\t;,|" {
		if share := regularity(sample, separator); share > bestShare {
			best, bestShare = separator, share
		}
	}
	trimmed := strings.TrimSpace(sample)
	lastLine := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	decimalCommas := best == ',' && !looseComma.MatchString(lastLine)
	if spaces := regularity(sample, ' '); spaces > bestShare && (bestShare < 0.3 || decimalCommas && spaces > 0.8) {
		return ' ', nil
	}
	return best, nil
}

// regularity is the share of the first lines that have the commonest number of cells, if that is above 1.
func regularity(sample string, separator rune) float64 {
	reader := newSplitter(strings.NewReader(sample), separator)
	widths, lines, most := map[int]int{}, 0, 0
	for lines < headRows {
		cells, err := reader.Read()
		if err != nil {
			break
		}
		if strings.HasPrefix(cells[0], "#") || len(cells) == 1 && strings.TrimSpace(cells[0]) == "" {
			continue
		}
		if lines++; len(cells) > 1 {
			widths[len(cells)]++
			most = max(most, widths[len(cells)])
		}
	}
	return float64(most) / float64(max(lines, 1))
}
