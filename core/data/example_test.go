package data_test

import (
	"context"
	"fmt"
	"log"

	"edgewise/core/data"
)

func ExampleRead() {
	table, err := data.Read(context.Background(), "example:marks", data.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Rows, table.Columns[0].Name, table.Columns[0].Kind)
	// Output: 88 MECH continuous
}
