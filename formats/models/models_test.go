package models_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edgewise/core/infer"
	"edgewise/core/model"
	"edgewise/formats/models"
)

func awkward() *model.Model {
	node := func(name string, levels []string, parents []int, table ...float64) model.Node {
		return model.Node{Variable: model.Variable{Name: name, Levels: levels}, Parents: parents, Table: table}
	}
	return &model.Model{Nodes: []model.Node{
		node("blood pressure (mm Hg), --> <b>", []string{"<=5", "a b", "a,b", "a_b"}, []int{2, 1}, 0.1, 0.2, 0.3, 0.4, 0.25, 0.25, 0.25, 0.25, 1, 0, 0, 0, 0.5, 1e-30, 0.125, 0.375),
		node("table", []string{"1", "007"}, []int{2}, 0.3, 0.7, 1./3, 2./3),
		node(`a"b\ é % // edgewise-names `, []string{"", "NA"}, nil, 0.6, 0.4),
	}}
}

func TestEveryFormatGivesBackWhatWasWritten(t *testing.T) {
	for _, ending := range models.Endings {
		text, err := models.Write(awkward(), ending)
		if err != nil {
			t.Fatal(err)
		}
		m, err := models.Parse(text, ending)
		if err != nil {
			t.Fatalf("%s: %v\n%s", ending, err, text)
		}
		for _, want := range awkward().Nodes {
			got := m.Nodes[max(0, slices.Index(m.Names(), want.Name))]
			if !reflect.DeepEqual(got.Variable, want.Variable) || !slices.Equal(got.Table, want.Table) || !slices.Equal(m.NamesOf(got.Parents), awkward().NamesOf(want.Parents)) {
				t.Errorf("%s: %v, want %v", ending, got, want)
			}
		}
	}
}

const (
	bifNodes   = "network x { property a b; }\nvariable a { type discrete [2] { y, n }; property \"}\"; }\nvariable b { type discrete[3] {<5, 5-12, A/B}; }\nprobability (a) { table 0.2 0.8; }\n"
	huginNodes = "net { x = \"%\"; }\nnode a { states = (\"y\" \"n\"); }\ndiscrete node b { states = (\"\" \"\" \"\"); state_values = (0 1 2 3); }\npotential (a) { data = (2 8); } % weights\n"
	dscNodes   = "belief network \"x\"\nnode a { name: \"A\"; type : discrete [ 2 ] = { \"y\", \"n\" }; }\nnode b { type: discrete[3] choice of {\"p\", \"q\", \"r\"}; }\nprobability (a) { 0.2, 0.8; }\n"
	xdslNodes  = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><smile><!-- caf\xe9 --><nodes>\n<cpt id=\"a\"><state id=\"y\"/><state id=\"n\"/><probabilities>.2 .8</probabilities></cpt>\n"
	xmlNodes   = "<BIF><NETWORK><VARIABLE><NAME> a </NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>\n<DEFINITION><FOR>a</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>\n"
	tomlNodes  = "model_format = 1\n[[node]]\nname = 'a'\nlevels = ['y', 'n']\nrows = [{p = [0.2, 0.8]}]\n[[node]]\nname = 'b'\nparents = ['a']\n"
)

// In each, b is its first level where a is y, and its third where a is n.
var dialects = [][2]string{
	{".bif", bifNodes + "probability (b | a) { (n) 0, 0, 1; /* first */ (y) 0.995, 0, 0; }"},
	{".bif", bifNodes + "probability (\"b\" \"a\") { table 1 0 0 0 0 1; } // the node's level is slowest"},
	{".bif", strings.ReplaceAll(bifNodes, "\n", "\r") + "PROBABILITY (b | a) { default 0 0 1; (y) 1 0 0; }"},
	{".net", huginNodes + "potential (b | a) { data = ((7 0 0) (0 0 3)); experience = (1 2); }"},
	{".net", "class c { inputs = (); " + huginNodes[16:] + "potential (b | a) { model_data = (x); data = (1 0 0 0 0 1); } }"},
	{".dsc", dscNodes + "probability (b | a) { (1) : 0, 0, 1; default: 1, 0, 0; }"},
	{".xdsl", xdslNodes + `<deterministic id="b"><state id="p"/><state id="q"/><state id="r"/><parents>a</parents><resultingstates>p r</resultingstates></deterministic></nodes></smile>`},
	{".xmlbif", xmlNodes + "<variable type='nature'><name>b</name><outcome>p</outcome><outcome>q</outcome><outcome>r</outcome></variable><definition><for>b</for><given>a</given><table>1 0 0\n0 0 1</table></definition></NETWORK></BIF>"},
	{".toml", tomlNodes + "levels = ['p', 'q', 'r']\nrows = [{given = ['n'], p = [0, 0, 1]}, {given = ['y'], p = [1, 0, 0]}]"},
}

func TestDialects(t *testing.T) {
	for _, c := range dialects {
		if m, err := models.Parse([]byte(c[1]), c[0]); err != nil || !floats.EqualApprox(slices.Concat(m.Nodes[0].Table, m.Nodes[1].Table), []float64{0.2, 0.8, 1, 0, 0, 0, 0, 1}, 1e-15) {
			t.Errorf("%s\n%v, %v", c[1], m, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{".bif", bifNodes + "probability (b | a) {\n(y) 1 0 0; }", "line 5: the row (n) of b is missing"},
		{".bif", bifNodes + "probability (b | a) {\n(y) 0.5 0.4 0;", "line 6: the row (y) of b sums to 0.9, not 1"},
		{".bif", bifNodes + "probability (b | a) {(y) 1 0 0; (y) 1 0 0; }", "is given twice"},
		{".bif", bifNodes + "probability (b | a) {(maybe) 1 0 0; }", `a, a parent of b, has no level "maybe"`},
		{".bif", bifNodes + "probability (b | c) {}", `no node "c" is declared`},
		{".bif", bifNodes + "probability (b) { table NaN 0 1; }", "negative or infinite"},
		{".bif", bifNodes + "probability (b) { table 1 0", "line 5: expected a number, and found the end of the file"},
		{".bif", bifNodes, "b has no table"},
		{".bif", "variable x { type continuous; }", `"x" is a continuous node`},
		{".bif", "variable x { type discrete [3] {a, b}; }", "said to have 3 levels"},
		{".bif", "", "it has 0 nodes"},
		{".net", huginNodes + "potential (b | a) { data = (1 0 0 0 0 0); }", "line 5: the row (n) of b sums to 0"},
		{".net", huginNodes + "potential (b | a) { model_data = (a + 1); }", "formula node"},
		{".net", huginNodes + "utility u { }", `line 5: "u" is a utility node`},
		{".net", "continuous node w { }", `"w" is a continuous node`},
		{".dsc", dscNodes + "probability (b | a) { function: max; }", "function (max) node"},
		{".xdsl", xdslNodes + `<noisymax id="b"/></nodes></smile>`, `line 3: "b" is a noisymax node`},
		{".xmlbif", xmlNodes + `<VARIABLE TYPE="decision"><NAME>d</NAME></VARIABLE></NETWORK></BIF>`, `"d" is a decision node`},
		{".xmlbif", xmlNodes, "unexpected EOF"},
		{".toml", tomlNodes + "rows = [{given = ['y'], intercept = 1, sd = 0}]", "the row (y) of b needs an intercept"},
		{".toml", strings.Replace(tomlNodes, "rows = [{p = [0.2, 0.8]}]", "parents = ['b']\nrows = [{given = ['p'], p = [1, 0]}]", 1) + "levels = ['p']\nrows = [{given = ['y'], p = [1]}, {given = ['n'], p = [1]}]", "cycle"},
		{".toml", "model_format = 2", "newer format"},
	} {
		if _, err := models.Parse([]byte(c[1]), c[0]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v, want %s", err, c[2])
		}
	}
}

// Whatever is read can be queried, written, and read again.
func FuzzParse(f *testing.F) {
	for _, c := range dialects {
		f.Add(c[1], uint8(slices.Index(models.Endings, c[0])))
	}
	f.Add(tomlNodes+"rows = [{given = ['y'], intercept = 1, sd = 2}, {given = ['n'], sd = 1, n = 3}]", uint8(0))
	f.Add("model_format = 1\nundirected = true\n[[node]]\nname = 'a'\nlevels = ['y', 'n']\ncuts = [1]\n[[factor]]\nnodes = ['a']\nvalues = [1, 2]", uint8(0))
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		ending := models.Endings[int(format)%len(models.Endings)]
		m, err := models.Parse([]byte(text), ending)
		if err != nil {
			return
		}
		if n, err := infer.Compile(t.Context(), m); err == nil {
			_, _ = n.Ask(t.Context(), infer.Question{})
		}
		written, _ := models.Write(m, ending)
		if again, err := models.Parse(written, ending); err != nil || again.Parameters() != m.Parameters() {
			t.Fatalf("%v\n%s", err, written)
		}
	})
}
