package engine_test

import (
	"context"
	"fmt"
	"log"

	"edgewise/core/engine"
)

// A bootstrap takes three steps: name the data, plan a job, and run it.
func Example() {
	ctx, dataset := context.Background(), &engine.Dataset{Path: "example:marks"}
	job, err := dataset.Plan(ctx, engine.Spec{Task: engine.Boot, Settings: engine.Settings{"algorithm": "hc", "replicates": 100}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := job.Run(ctx, 2, job.Open(nil))
	if err != nil {
		log.Fatal(err)
	}
	for _, pair := range result.Pairs[:2] {
		fmt.Printf("%s %s %.2f\n", result.Nodes[pair.From], result.Nodes[pair.To], pair.Strength)
	}
	// Output:
	// ALG ANL 1.00
	// ALG STAT 0.99
}

func ExampleDataset_FitResult() {
	ctx, dataset := context.Background(), &engine.Dataset{Path: "example:asia"}
	job, err := dataset.Plan(ctx, engine.Spec{Task: engine.Learn})
	if err != nil {
		log.Fatal(err)
	}
	result, err := job.Run(ctx, 1, job.Open(nil))
	if err != nil {
		log.Fatal(err)
	}
	fitted, err := dataset.FitResult(ctx, result, nil, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fitted.Kind(), "on", fitted.Rows, "rows")
	// Output: discrete network on 5000 rows
}
