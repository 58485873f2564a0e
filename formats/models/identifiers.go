package models

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edgewise/core/model"
)

var (
	illegal = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	spelled = strings.NewReplacer("<=", "le_", ">=", "ge_", "<", "lt_", ">", "gt_", "..", "_to_", "+", "_plus")
	// keywords are those of any of the formats.
	keywords = strings.Fields("belief choice class continuous data decision default discrete function instance name net network node " +
		"potential probability properties property states table temporal type utility variable")
)

// identifiers gives each name a different legal one. Those that are legal already stay.
func identifiers(names []string, numerals bool) []string {
	legal, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		id := name
		if illegal.MatchString(name) {
			id = strings.Trim(illegal.ReplaceAllString(spelled.Replace(name), "_"), "_")
		}
		if _, notNumeral := strconv.ParseUint(id, 10, 31); id == "" || id[0] == '_' || id[0] <= '9' && (!numerals || notNumeral != nil || id[0] == '0' && id != "0") || slices.Contains(keywords, id) {
			id = "x" + id
		}
		if legal[i] = id; id == name {
			taken[id] = true
		}
	}
	for i, stem := range legal {
		for suffix := 2; legal[i] != names[i] && taken[legal[i]]; suffix++ {
			legal[i] = stem + "_" + strconv.Itoa(suffix)
		}
		taken[legal[i]] = true
	}
	return legal
}

const remarkMark = "edgewise-names "

// withIdentifiers renames what other tools could not read, and returns remarks from which restoreNames undoes that:
// the node's identifier and name, and then each level's, as URL-encoded ID=NAME.
func withIdentifiers(m *model.Model, lettersFirst bool) (*model.Model, []string) {
	legal := &model.Model{Nodes: slices.Clone(m.Nodes)}
	var remarks []string
	pair := func(id, name string) string { return id + "=" + strings.ReplaceAll(url.QueryEscape(name), "-", "%2D") } // XML bars two hyphens
	for v, id := range identifiers(m.Names(), false) {
		n, own := &legal.Nodes[v], m.Nodes[v]
		if n.Name, n.Levels = id, identifiers(own.Levels, !lettersFirst); n.Name == own.Name && slices.Equal(n.Levels, own.Levels) {
			continue
		}
		remark := remarkMark + pair(id, own.Name)
		for level, name := range own.Levels {
			remark += " " + pair(n.Levels[level], name)
		}
		remarks = append(remarks, remark)
	}
	return legal, remarks
}

// restoreNames leaves a node as it is if an edit has made its remark clash with other names.
func restoreNames(text []byte, d *draft) {
	for _, rest := range bytes.Split(text, []byte(remarkMark))[1:] {
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		var ids, names []string
		for _, field := range strings.Fields(strings.ToValidUTF8(string(line), "")) {
			id, escaped, isPair := strings.Cut(field, "=")
			if name, err := url.QueryUnescape(escaped); isPair && err == nil {
				ids, names = append(ids, id), append(names, strings.ToValidUTF8(name, "?"))
			}
		}
		v, known := d.ids[append(ids, "")[0]]
		if !known {
			continue
		}
		x := model.Variable{Name: names[0], Levels: slices.Clone(d.Nodes[v].Levels)}
		for level, id := range x.Levels {
			if at := slices.Index(ids[1:], id); at >= 0 {
				x.Levels[level] = names[at+1]
			}
		}
		if other, taken := d.ids[x.Name]; x.Check() == nil && (!taken || other == v) {
			d.Nodes[v].Variable, d.ids[x.Name] = x, v
		}
	}
}
