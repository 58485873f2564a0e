// Edgewise learns graphical models, and shows how far to trust them.
package main

import (
	"os"

	"edgewise/cli"
)

func main() { os.Exit(cli.Main()) }
