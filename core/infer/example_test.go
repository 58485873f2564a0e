package infer_test

import (
	"context"
	"fmt"
	"log"

	"edgewise/core/infer"
	"edgewise/core/model"
)

// A test finds 90% of the ill and clears 95% of the well. One person in a hundred is ill.
func ExampleNetwork_Ask() {
	const ill, test, positive = 0, 1, 0
	network := infer.NewNetwork(&model.Model{Nodes: []model.Node{
		{Variable: model.Variable{Name: "ill", Levels: []string{"yes", "no"}}, Table: []float64{0.01, 0.99}},
		{Variable: model.Variable{Name: "test", Levels: []string{"positive", "negative"}}, Parents: []int{ill}, Table: []float64{0.9, 0.1, 0.05, 0.95}},
	}})
	answer, err := network.Ask(context.Background(), infer.Question{Given: map[int]float64{test: positive}, Targets: []int{ill}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", answer.Posteriors[0].Probabilities)
	// Output: [0.154 0.846]
}
