package engine_test

import (
	"math"
	"testing"

	"edgewise/core/engine"
	"edgewise/core/graph"
)

// The numbers here are from bnlearn 5.1, and for Gaussian likelihoods from R's logLik(lm(…)).

func TestScoresMatchPeers(t *testing.T) {
	asia := graph.Named{
		Nodes: []string{"asia", "bronchitis", "cancer", "dyspnoea", "either", "smoker", "tuberculosis", "xray"},
		Edges: graph.FromParents([][]int{nil, {5}, {5}, {1, 4}, {2, 6}, nil, {0}, {4}}).Edges(),
	}
	marks := graph.Named{Nodes: []string{"ALG", "ANL", "MECH", "STAT", "VECT"}, Edges: graph.FromParents([][]int{nil, {0}, {0, 4}, {0, 1}, {0}}).Edges()}
	for _, c := range []struct {
		path, settings string
		g              graph.Named
		want           float64
	}{
		{"example:asia", "score=loglik", asia, -11198.5348079845},
		{"example:asia", "score=aic", asia, -11216.5348079845},
		{"example:asia", "", asia, -11275.1895467073},
		{"example:asia", "score=mdl", asia, -11275.1895467073 - 8*math.Log(8)},
		{"example:asia", "score=bde", asia, -11261.6044773885},
		{"example:asia", "iss=10", asia, -11304.872628567},
		{"example:asia", "score=bds", asia, -11261.6044773885},
		{"example:asia", "score=k2", asia, -11275.4161881115},
		{"example:asia", "score=ebic", asia, -11308.4606113741},
		{"example:marks", "score=loglik", marks, -1695.51026496851},
		{"example:marks", "score=bic", marks, -1731.32895948434},
		{"example:marks", "score=bge", marks, -564.423054932643},
	} {
		if got, err := plan(t, c.path, engine.Score, c.settings).ScoreOf(t.Context(), c.g); err != nil || math.Abs(got-c.want) > 1e-7 {
			t.Errorf("%s %s: %.10f, %v; want %.10f", c.path, c.settings, got, err, c.want)
		}
	}
}

func TestTestsMatchPeers(t *testing.T) {
	discrete, continuous := []string{"xray", "dyspnoea", "cancer", "either"}, []string{"MECH", "STAT", "ALG"}
	for _, c := range []struct {
		path, test   string
		names        []string
		statistic, p float64
	}{
		{"example:asia", "g2", discrete, 7.05302093545898, 0.133112699986456},
		{"example:asia", "x2", discrete, 5.34695530929664, 0.253513335594462},
		{"example:asia", "g2-adf", discrete, 7.05302093545898, 0.0702268789603251},
		{"example:asia", "x2-adf", discrete, 5.34695530929664, 0.148084386624887},
		{"example:marks", "t", continuous, 0.0410123819805185 * math.Sqrt(85/(1-0.0410123819805185*0.0410123819805185)), 0.706051830548626},
		{"example:marks", "z", continuous, 0.376095650612058, 0.706845787669798},
		{"example:marks", "lr", continuous, 0.148141985375062, 0.700317304557338},
	} {
		got, err := plan(t, c.path, engine.Test, "test="+c.test, c.names...).Independence(t.Context(), c.names)
		if err != nil || math.Abs(got.Statistic-c.statistic) > 1e-8 || math.Abs(got.P-c.p) > 1e-8 {
			t.Errorf("%s: %+v, %v", c.test, got, err)
		}
	}
}

func TestTabuReachesThePeersScore(t *testing.T) {
	for name, want := range map[string]float64{"coronary": -6718.5428816937, "lawn": -1263.33314276438, "asia": -11273.8126017791} {
		if got := *run(t, "example:"+name, engine.Learn, "algorithm=tabu", 1).Score; got < want-1e-6 {
			t.Errorf("%s: %f, want %f", name, got, want)
		}
	}
}

// The peer's strengths are from 2,000 replicates, with the columns shuffled every 20.
func TestStrengthsMatchPeers(t *testing.T) {
	for name, wanted := range map[string]map[string]float64{
		"marks": {
			"ALG ANL": 1, "ALG MECH": 0.75, "ALG STAT": 0.97, "ALG VECT": 0.95, "ANL MECH": 0.09,
			"ANL STAT": 0.63, "ANL VECT": 0.09, "MECH STAT": 0.08, "MECH VECT": 0.85, "STAT VECT": 0.03,
		},
		"coronary": {
			"Family M. Work": 0.74, "Family P. Work": 0.03, "Family Pressure": 0.03, "Family Proteins": 0.07, "Family Smoking": 0.03,
			"M. Work P. Work": 1, "M. Work Pressure": 0.75, "M. Work Proteins": 1, "M. Work Smoking": 1, "P. Work Pressure": 0.14,
			"P. Work Proteins": 0.34, "P. Work Smoking": 0.97, "Pressure Proteins": 0.58, "Pressure Smoking": 0.77, "Proteins Smoking": 0.96,
		},
	} {
		got := strengths(run(t, "example:"+name, engine.Boot, "algorithm=hc replicates=2000", 2))
		for pair, want := range wanted {
			if math.Abs(got[pair]-want) > 0.06 {
				t.Errorf("%s, %s: %.2f, want %.2f", name, pair, got[pair], want)
			}
		}
	}
}
