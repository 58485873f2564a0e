package engine

import (
	"edgewise/core/bn"
	"edgewise/core/citest"
	"edgewise/core/data"
	"edgewise/core/ggm"
	"edgewise/core/infer"
	"edgewise/core/measures"
	"edgewise/core/score"
)

// Params lists every setting, in the order in which front ends show them.
var Params = []*Param{
	{Name: "separator", Group: Reading, Example: "a character, tab or space", Unset: "detected", Help: "what parts the cells of a line"},
	{Name: "encoding", Group: Reading, Example: "windows-1252, shift_jis, …", Unset: "UTF-8, or as its byte-order mark says", Help: "the file's text encoding"},
	{Name: "decimal", Group: Reading, Type: Choice, Choices: []string{"point", "comma"}, Unset: "detected", Help: "the decimal mark"},
	{Name: "header", Group: Reading, Example: "a line number or none", Unset: "detected", Help: "the line that names the columns"},
	{Name: "sheet", Group: Reading, Example: "a name or number", Unset: "the first with data", Help: "the sheet of an .xlsx file"},
	{Name: "na", Group: Reading, Type: List, Example: "TEXT", Unset: "NA, NaN, #N/A and the like", Help: "a mark of a missing value, besides an empty cell"},
	{Name: "transpose", Group: Reading, Type: Switch, Unset: "false", Help: "genes in rows: each row of the file is a variable"},

	{Name: "ignore", Group: Preparing, Type: List, Example: "COLUMN", Help: "leave a column out"},
	{Name: "discrete", Group: Preparing, Type: List, Example: "COLUMN", Help: "read a column as categories"},
	{Name: "ordinal", Group: Preparing, Type: List, Example: "COLUMN", Help: "read a column as ordered categories"},
	{Name: "continuous", Group: Preparing, Type: List, Example: "COLUMN", Help: "read a column as numbers"},
	{Name: "missing", Group: Preparing, Type: Choice, Choices: []string{"drop", "em", "pairwise", "level"}, Default: "drop", Unset: "drop, or em if that would lose over 5% of the rows",
		Help: "drop incomplete rows, infer their missing cells, correlate each pair on its own rows, or make missing a level"},
	{Name: "latent", Group: Preparing, Type: List, Example: "NAME, NAME=LEVELS or NAME=continuous", Help: "add a variable that no column holds"},
	{Name: "transform", Group: Preparing, Type: List, Example: "[COLUMN=]log, standardise or rank-normal", Help: "change all continuous columns, or one"},
	{Name: "top", Group: Preparing, Type: Whole, Min: 2, Max: data.MaxColumns, Unset: "all", Steps: []float64{10, 20, 50, 100, 200, 500, 1000},
		Help: "keep so many continuous columns, those of largest variance"},
	{Name: "discretise", Group: Preparing, Type: Choice, Choices: []string{"quantile", "interval", "hartemink"}, Unset: "none",
		Help: "bin continuous columns: equal counts, equal widths, or keeping most mutual information"},
	{Name: "bins", Group: Preparing, Type: Whole, Min: 2, Max: data.MaxLevels, Default: 3, Help: "the number of bins"},
	{Name: "cuts", Group: Preparing, Type: List, Example: "COLUMN=CUT,CUT,… or SESSION.toml", Help: "bin a column at given points, or as a session's latest result did"},
	{Name: "interventions", Group: Preparing, Example: "COLUMN", Unset: "none", Help: "the column that names each row's perturbed variable, by name or number"},
	{Name: "time", Group: Preparing, Example: "COLUMN", Unset: "none", Help: "the column of each row's time, a number or a date"},
	{Name: "subject", Group: Preparing, Example: "COLUMN", Unset: "none", Help: "the column that names each row's subject, whose rows stay together in resamples and folds"},
	{Name: "centre", Group: Preparing, Type: Switch, Unset: "false", Help: "take each subject's mean from its continuous values"},
	{Name: "strata", Group: Preparing, Example: "COLUMN", Unset: "none", Help: "the column whose groups keep their shares in resamples and folds"},

	{Name: "algorithm", Group: Learning, Type: Choice, Choices: namesOf(Methods, func(m *Method) string { return m.Name }), Default: "order", Unset: "order, or dbn with a time", Help: "how to learn the structure"},
	{Name: "learner", Group: Learning, Type: Choice, Choices: namesOf(bayesianMethods, func(m *Method) string { return m.Name }), Default: "order", Help: "the algorithm that dbn runs on the lagged table"},
	{Name: "lags", Group: Learning, Type: Whole, Min: 1, Max: 100, Default: 1, Help: "the steps back in time that an arc can reach"},
	{Name: "same-time", Group: Learning, Type: Switch, Unset: "false", Help: "allow arcs within one time too"},
	{Name: "mixing", Group: Learning, Type: Number, Min: 0.01, Max: 1, Default: 1.0, Steps: []float64{0.1, 0.25, 0.5, 0.75, 0.9, 1}, Help: "the lasso's share of the elastic net's penalty"},
	{Name: "states", Group: Learning, Type: Whole, Min: 1, Max: 100, Unset: "by BIC", Help: "the number of hidden states"},
	{Name: "correlation", Group: Learning, Type: Choice, Choices: ggm.Correlations, Default: "pearson", Help: "of the values, their ranks, their normal scores, or the normal variables behind ordered categories"},
	{Name: "lambda", Group: Learning, Type: Number, Max: 10, Unset: "chosen from the data", Steps: []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7}, Help: "the lasso's penalty; more gives fewer edges"},
	{Name: "select", Group: Learning, Type: Choice, Choices: ggm.Selections, Default: "ebic", Help: "how to choose lambda: by EBIC, the stability of subsamples, or cross-validation"},
	{Name: "cutoff", Group: Learning, Type: Number, Min: 1e-9, Max: 1, Unset: "by false discovery rate", Steps: []float64{0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}, Help: "the least size of a correlation that makes an edge"},
	{Name: "edges", Group: Learning, Type: Whole, Min: 1, Max: 1e6, Unset: "by probability", Steps: []float64{10, 20, 50, 100, 200, 500, 1000}, Help: "keep so many of the largest partial correlations"},
	{Name: "probability", Group: Learning, Type: Number, Min: 0.01, Max: 1, Default: 0.8, Steps: []float64{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}, Help: "the chance of being real that an edge passes"},
	{Name: "iterations", Group: Learning, Type: Whole, Min: 10, Max: 1e6, Default: 200, Steps: []float64{50, 100, 200, 500, 1000}, Help: "the regressions visited for each node"},
	{Name: "score", Group: Learning, Type: Choice, Choices: namesOf(score.All, func(i score.Info) string { return i.Name }), Default: "bic", Help: "what the search maximises"},
	{Name: "penalty", Group: Learning, Type: Number, Max: 1e6, Default: 1.0, Steps: []float64{0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 8, 16}, Help: "multiplies BIC's penalty; more gives fewer edges"},
	{Name: "gamma", Group: Learning, Type: Number, Max: 10, Default: 0.5, Steps: []float64{0, 0.1, 0.25, 0.5, 0.75, 1}, Help: "EBIC's extra penalty for having many variables"},
	{Name: "iss", Group: Learning, Type: Number, Min: 1e-4, Max: 1e6, Default: 1.0, Steps: []float64{0.1, 0.5, 1, 2, 5, 10, 20, 50}, Help: "the prior's imaginary sample size; more gives more edges"},
	{Name: "sparsity", Group: Learning, Type: Number, Max: 1e3, Default: 0.0, Steps: []float64{0, 0.5, 1, 1.5, 2, 3, 4}, Help: "a prior against arcs: each costs so many times ln(variables)"},
	{Name: "test", Group: Learning, Type: Choice, Choices: namesOf(citest.All, func(i citest.Info) string { return i.Name }),
		Unset: "x2-adf for discrete data, t for continuous, lr for mixed", Help: "the test of conditional independence"},
	{Name: "alpha", Group: Learning, Type: Number, Min: 1e-300, Max: 0.999, Default: 0.01, Steps: []float64{1e-5, 1e-4, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}, Help: "the level of each test, or in relevance and time series the false discovery rate; less gives fewer edges"},
	{Name: "permutations", Group: Learning, Type: Whole, Min: 19, Max: 1e7, Unset: "none", Steps: []float64{200, 500, 1000, 5000}, Help: "get p-values from so many permutations, not from the asymptotic law"},
	{Name: "max-given", Group: Learning, Type: Whole, Max: data.MaxColumns, Unset: "no limit", Help: "the most variables that a test may be given"},
	{Name: "max-parents", Group: Learning, Type: Whole, Min: 1, Max: data.MaxColumns, Unset: "no limit", Help: "the most parents that a node may have"},
	{Name: "restarts", Group: Learning, Type: Whole, Max: 1e7, Default: 0, Steps: []float64{0, 5, 10, 20, 50, 100, 200, 500, 1000, 5000}, Help: "how often to disturb the best graph and search again"},
	{Name: "perturb", Group: Learning, Type: Whole, Min: 1, Max: 1e4, Default: 10, Help: "the random changes that each restart makes"},
	{Name: "patience", Group: Learning, Type: Whole, Min: 1, Max: 1e6, Default: 100, Steps: []float64{10, 20, 50, 100, 200, 500, 1000}, Help: "the steps that tabu search takes without finding better"},
	{Name: "population", Group: Learning, Type: Whole, Min: 2, Max: 1e4, Default: 40, Steps: []float64{10, 20, 40, 100, 200}, Help: "the orders in each generation"},
	{Name: "generations", Group: Learning, Type: Whole, Min: 1, Max: 1e6, Default: 100, Steps: []float64{20, 50, 100, 200, 500, 1000}, Help: "the generations to breed"},
	{Name: "candidates", Group: Learning, Type: Whole, Min: 1, Max: data.MaxColumns, Default: 8, Help: "the candidate parents of each node in a round"},

	{Name: "require", Group: Knowing, Type: List, Example: "A->B or FILE", Help: "an arc that must appear"},
	{Name: "forbid", Group: Knowing, Type: List, Example: "A->B, A--B, *->B or FILE", Help: "an arc, or both directions, that must not appear"},
	{Name: "tiers", Group: Knowing, Type: List, Example: "A,B<C<D,E or FILE", Help: "groups in time order; no arc runs to an earlier one"},
	{Name: "prior", Group: Knowing, Type: List, Example: "A->B=0.9, A--B=0.1 or FILE", Help: "the prior probability of an arc or an edge; others have 0.5"},

	{Name: "replicates", Group: Resampling, Type: Whole, Min: 2, Max: 1e6, Default: 200, Steps: []float64{20, 50, 100, 200, 500, 1000, 2000, 5000}, Help: "the resamples to learn from"},
	{Name: "threshold", Group: Resampling, Type: Level, Choices: []string{"l1", "noise"}, Max: 1, Default: "l1", Steps: []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95}, Help: "the strength that a significant edge passes; l1 is one half, and noise takes 21 times as long to find what shuffled data reach"},
	{Name: "resampling", Group: Resampling, Type: Choice, Choices: []string{"bootstrap", "subsample", "parametric", "stratified", "cluster", "block"}, Default: "bootstrap",
		Help: "draw rows with replacement, without, from the fitted network, within strata, by subject, or in blocks of time"},
	{Name: "sample-size", Group: Resampling, Type: Whole, Min: 3, Max: data.MaxRows, Unset: "all rows, or half in a subsample", Steps: []float64{50, 100, 200, 500, 1000, 2000, 5000, 10000},
		Help: "the rows in each resample"},
	{Name: "case-dropping", Group: Resampling, Type: Whole, Min: 20, Max: 1e4, Unset: "none", Steps: []float64{20, 50, 100, 200},
		Help: "find how stable the centralities are, from so many subsamples of each of eight sizes"},

	{Name: "at", Group: Measuring, Type: List, Example: "NODE or A--B", Unset: "all pairs", Help: "measure and test only the pairs at a node, or one pair"},
	{Name: "draws", Group: Measuring, Type: Whole, Min: 19, Max: 1e7, Unset: "none", Steps: []float64{100, 1000, 10000}, Help: "run the Monte Carlo tests of maximum entropy, with so many null ensembles"},
	{Name: "sampler", Group: Measuring, Type: Choice, Choices: measures.Samplers, Default: "exact", Help: "how those tests draw uniform DAGs; ide-cozman draws only connected ones"},

	{Name: "vary", Group: Sweeping, Type: List, Example: "NAME=LIST or RANGE", Help: "a parameter to sweep; the same as giving its own flag a list or range"},
	{Name: "reference", Group: Sweeping, Type: List, Example: "FILE or A->B", Help: "a true graph, to give each cell's SHD"},

	{Name: "test-data", Group: Validating, Example: "FILE", Unset: "none", Help: "judge on a separate table, and not on folds"},
	{Name: "folds", Group: Validating, Type: Whole, Min: 2, Max: 1e5, Default: 10, Help: "the parts of the table, each held out in turn"},
	{Name: "repeats", Group: Validating, Type: Whole, Min: 1, Max: 100, Default: 1, Help: "how often to deal the folds afresh"},
	{Name: "target", Group: Validating, Type: List, Example: "NODE", Help: "a variable to predict from all the others; in a query, one to report in place of all"},

	{Name: "estimator", Group: Fitting, Type: Choice, Choices: bn.Estimators, Default: "bayes", Help: "with iss imaginary rows, by maximum likelihood, or shrunken by as much as the data suggest"},

	{Name: "given", Group: Querying, Type: List, Example: "NODE=VALUE", Help: "an observation"},
	{Name: "soft", Group: Querying, Type: List, Example: "NODE=0.8,0.2", Help: "the likelihood of each level, in their order"},
	{Name: "revise", Group: Querying, Type: List, Example: "NODE=0.3,0.7", Help: "the distribution that a node is to end up with"},
	{Name: "do", Group: Querying, Type: List, Example: "NODE=VALUE", Help: "an intervention: set a node by force"},
	{Name: "joint", Group: Querying, Type: Switch, Unset: "false", Help: "give the targets' joint distribution too"},
	{Name: "explain", Group: Querying, Type: Switch, Unset: "false", Help: "give the most probable value of all the nodes together"},
	{Name: "method", Group: Querying, Type: Choice, Choices: namesOf(infer.Methods, func(m infer.Method) string { return m.Name }), Unset: "jt if it fits in memory, and else importance", Help: "how to answer"},
	{Name: "samples", Group: Querying, Type: Whole, Min: 100, Max: 1e9, Default: 100_000, Help: "how many a sampling method draws"},

	{Name: "seed", Group: Running, Type: Whole, Max: 1 << 53, Default: 1, Help: "decides the resamples, random moves and ties"},
}

func namesOf[T any](entries []T, name func(T) string) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = name(entry)
	}
	return names
}
