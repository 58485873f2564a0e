package data

import (
	"regexp"
	"time"
)

const (
	monthPattern = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`
	clockPattern = `\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?))?`
	dayPattern   = `\d\d?(?:st|nd|rd|th|\.)?`
)

var datePattern = regexp.MustCompile(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:` +
	`\d{4}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-[01]\d|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|` +
	dayPattern + `[- ]?` + monthPattern + `[-, ]*\d\d(?:\d\d)?|` +
	monthPattern + `[- ](?:` + dayPattern + `,? )?\d\d(?:\d\d)?` +
	`)(?:[ t,]+` + clockPattern + `)?$|^\d\d?:\d\d:\d\d$`)

func looksLikeDate(cell string) bool { return datePattern.MatchString(cell) }

// dateLayouts are the spellings that can be read without knowing whether day or month comes first.
var dateLayouts = []string{time.DateOnly, time.DateTime, time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006/1/2", "2.1.2006", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"}

// parseDate returns days since 1970.
func parseDate(cell string) (days float64, ok bool) {
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, cell); err == nil {
			return float64(date.Unix()) / 86400, true
		}
	}
	return 0, false
}
