// Release builds a static archive for each system in dist/, with their checksums.
//
//	go run ./release VERSION
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

const folder = "dist"

func main() {
	if len(os.Args) != 2 || !regexp.MustCompile(`^v\d[\w.-]*$`).MatchString(os.Args[1]) {
		log.Fatal("give the version, as in: go run ./release v0.1.0")
	}
	must(os.MkdirAll(folder, 0o777))
	var sums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, processor := range []string{"amd64", "arm64"} {
			name, archive := build(os.Args[1], system, processor)
			must(os.WriteFile(filepath.Join(folder, name), archive, 0o666))
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(folder, name))
		}
	}
	must(os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o666))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// build returns an archive of one folder, which holds the program and the manual.
func build(version, system, processor string) (name string, archive []byte) {
	staging, err := os.MkdirTemp("", "edgewise")
	must(err)
	defer func() { must(os.RemoveAll(staging)) }()
	name = fmt.Sprintf("edgewise-%s-%s-%s", version, system, processor)
	top := filepath.Join(staging, name)
	must(os.CopyFS(filepath.Join(top, "docs"), os.DirFS("docs")))
	for _, page := range []string{"README.md", "CHANGELOG.md"} {
		text, err := os.ReadFile(page)
		must(err)
		must(os.WriteFile(filepath.Join(top, page), text, 0o666))
	}
	compiler := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X edgewise/display.version="+version, "-o", top, ".")
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	must(compiler.Run())
	if system == "windows" {
		return name + ".zip", zipped(os.DirFS(staging))
	}
	return name + ".tar.gz", tarred(os.DirFS(staging))
}

func zipped(files fs.FS) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(errors.Join(w.AddFS(files), w.Close()))
	return archive.Bytes()
}

func tarred(files fs.FS) []byte {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressor)
	must(errors.Join(w.AddFS(files), w.Close(), compressor.Close()))
	return archive.Bytes()
}
