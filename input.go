package main

import (
	"errors"
	"io"
	"os"

	"sweep/resolve/agentlist"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// open reads a file or standard input. PowerShell redirects output as UTF-16, with a byte order mark.
func open(name string) (_ io.ReadCloser, err error) {
	f := os.Stdin
	if name != "-" {
		if f, err = os.Open(name); err != nil {
			return nil, err
		}
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(f, unicode.BOMOverride(transform.Nop)), f}, nil
}

func readList(name string) (*agentlist.List, error) {
	const longest = 4 << 20
	f, err := open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, longest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > longest {
		return nil, errors.New("it is too large to be an agent list")
	}
	list, err := agentlist.Parse(data)
	return &list, err
}
