package data

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"edgewise/examples"
)

// maxExpansion is how many times its own size a large compressed file may
// grow. Tables reach about 100; one repeated byte reaches 1,000.
const maxExpansion = 400

// Source is the bytes of a file, of standard input ("-") or of an example, unzipped.
type Source struct {
	Name string

	stored   storedBytes
	plain    io.Reader
	expanded int64
	size     int64 // 0 if unknown
	file     *os.File
}

// storedBytes counts and hashes a source as it lies on disk.
type storedBytes struct {
	ctx    context.Context
	reader io.Reader
	hash   hash.Hash
	count  atomic.Int64
}

func (s *storedBytes) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.reader.Read(p)
	s.hash.Write(p[:n])
	s.count.Add(int64(n))
	return n, err
}

// Open opens a source, which the caller must close. Errors name it.
func Open(ctx context.Context, path string) (*Source, error) {
	s := &Source{Name: path, stored: storedBytes{ctx: ctx, hash: sha256.New()}}
	if err := s.open(path); err != nil {
		s.Close()
		return nil, s.Blame(err)
	}
	return s, nil
}

func (s *Source) open(path string) (err error) {
	switch {
	case path == "-":
		s.Name, s.stored.reader = "standard input", os.Stdin
	case strings.HasPrefix(path, examples.Prefix):
		example, err := examples.Find(path)
		if err != nil {
			return err
		}
		s.stored.reader = strings.NewReader(example.CSV())
	default:
		if s.file, err = os.Open(path); err != nil {
			return err
		}
		if info, err := s.file.Stat(); err == nil {
			s.size = info.Size()
		}
		s.stored.reader = s.file
	}
	buffered := bufio.NewReaderSize(&s.stored, 1<<16)
	s.plain = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		s.plain, err = gzip.NewReader(buffered)
	}
	return err
}

func (s *Source) Read(p []byte) (int, error) {
	n, err := s.plain.Read(p)
	if s.expanded += int64(n); s.expanded > 1<<26 && s.expanded > maxExpansion*s.stored.count.Load() {
		return n, fmt.Errorf("it expands over %d-fold, which no real table does; if it is sound, unzip it first", maxExpansion)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed data end too soon; the file is cut short")
	}
	return n, err
}

// Close releases the file.
func (s *Source) Close() {
	if s.file != nil {
		_ = s.file.Close() // only read
	}
}

// Blame puts the source's name before an error.
func (s *Source) Blame(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", s.Name, err)
}

func (s *Source) checksum() string { return hex.EncodeToString(s.stored.hash.Sum(nil)) }

// Checksum returns the SHA-256 that reading a file would give its table.
func Checksum(ctx context.Context, path string) (string, error) {
	s, err := Open(ctx, path)
	if err != nil {
		return "", err
	}
	defer s.Close()
	if _, err := io.Copy(io.Discard, &s.stored); err != nil {
		return "", s.Blame(err)
	}
	return s.checksum(), nil
}

// Ending is the lower-case ending that decides a file's format, without any ".gz".
func Ending(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}
