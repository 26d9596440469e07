package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// saveSheets saves order sheets in a folder, and returns their paths. Unless it may replace
// files, it saves nothing if one of those paths holds anything else, such as the supplier's catalog.
func (a *app) saveSheets(dir string, sheets []*orders.Sheet, replace bool) ([]string, error) {
	var paths, inTheWay []string
	for _, sheet := range sheets {
		local, err := filepath.Localize(sheet.Path)
		if err != nil {
			return nil, refusal.New(refusal.InvalidInput, "An order sheet cannot be saved as %.120q.", sheet.Path).Then("Print the orders without --out.")
		}
		path := filepath.Join(dir, local)
		paths = append(paths, path)
		if info, err := os.Lstat(path); err == nil && !holds(path, info, sheet.CSV()) {
			inTheWay = append(inTheWay, path)
		}
	}
	if len(inTheWay) > 0 && !replace {
		return nil, refusal.New(refusal.InvalidInput, "Nothing was saved, since that would replace %s.", strings.Join(inTheWay, ", ")).
			Then("Name a new folder with --out, or add --force to replace what is there.")
	}
	for i, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, refusal.New(refusal.InvalidInput, "%s cannot be used as a folder: %v.", filepath.Dir(path), errors.Unwrap(err)).Then("Name a new folder with --out.")
		}
		if err := save(path, writing(sheets[i].CSV())); err != nil {
			return nil, err
		}
	}
	for _, path := range otherSheets(paths) {
		newPrinter(a.Stderr).line("warning: %s is an order sheet from before, and is no part of these orders. It was left as it is.", path)
	}
	return paths, nil
}

// holds reports whether the file at a path has just the given bytes.
func holds(path string, info fs.FileInfo, data []byte) bool {
	if !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	there, err := os.ReadFile(path)
	return err == nil && bytes.Equal(there, data)
}

// otherSheets returns the order sheets that lie beside the first of those just saved, and are not among them.
func otherSheets(saved []string) (others []string) {
	if len(saved) == 0 {
		return nil
	}
	dir := filepath.Dir(saved[0])
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed gets no warning.
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isSaved := slices.ContainsFunc(saved, func(s string) bool { return strings.EqualFold(s, path) })
		if isSaved || !entry.Type().IsRegular() || filepath.Ext(path) != ".csv" {
			continue
		}
		if file, err := os.Open(path); err == nil {
			start, _ := io.ReadAll(io.LimitReader(file, 1024))
			if file.Close() == nil && orders.IsSheet(start) {
				others = append(others, path)
			}
		}
	}
	return others
}
