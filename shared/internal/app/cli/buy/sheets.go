package buy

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

// saveSheets saves order sheets in a folder, and returns their paths. It saves nothing if that would overwrite
// an earlier sheet without replace, or any other file, such as a supplier's catalog of the same name.
func (a *app) saveSheets(dir string, sheets []*orders.Sheet, replace bool) ([]string, error) {
	var paths, earlier, foreign []string
	for _, sheet := range sheets {
		local, err := filepath.Localize(sheet.Path)
		if err != nil {
			return nil, refusal.Invalid("An order sheet cannot be saved as %.120q.", sheet.Path).Then("Print the orders without --out.")
		}
		path := filepath.Join(dir, local)
		paths = append(paths, path)
		switch info, err := os.Lstat(path); {
		case err != nil || hasContent(path, info, sheet.CSV()):
		case info.Mode().IsRegular() && sheet.IsLike(readStart(path)):
			earlier = append(earlier, path)
		default:
			foreign = append(foreign, path)
		}
	}
	if len(foreign) > 0 {
		return nil, refusal.Invalid("Nothing was saved, since that would replace %s, and only an order sheet is ever replaced.", strings.Join(foreign, ", ")).
			Then("Name a new folder with --out.")
	}
	if len(earlier) > 0 && !replace {
		return nil, refusal.Invalid("Nothing was saved, since that would replace %s.", strings.Join(earlier, ", ")).
			Then("Name a new folder with --out, or add --force to replace those earlier sheets.")
	}
	for i, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, refusal.Invalid("%s cannot be used as a folder: %v.", filepath.Dir(path), errors.Unwrap(err)).Then("Name a new folder with --out.")
		}
		if err := save(path, writeBytes(sheets[i].CSV())); err != nil {
			return nil, err
		}
	}
	for _, path := range otherSheets(paths) {
		a.Warn("%s is an order sheet from before, and is no part of these orders. It was left as it is.", path)
	}
	if len(earlier) > 0 {
		for _, path := range sheetsBelow(filepath.Dir(paths[0]), paths) {
			a.Warn("%s went with the sheets that were replaced, and may be out of date. It was left as it is.", path)
		}
	}
	return paths, nil
}

// sheetsBelow returns the upload files and the fallbacks' sheets in a folder that are not among those just saved.
func sheetsBelow(dir string, saved []string) (others []string) {
	for _, pattern := range []string{"upload/*.csv", "fallback-*/*.csv", "fallback-*/upload/*.csv"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are well formed.
		for _, name := range names {
			if path := filepath.Join(dir, name); !slices.Contains(saved, path) {
				others = append(others, path)
			}
		}
	}
	return others
}

// readStart returns the first bytes of a file, or none if it cannot be read.
func readStart(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	return start
}

func hasContent(path string, info fs.FileInfo, data []byte) bool {
	if !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	there, err := os.ReadFile(path)
	return err == nil && bytes.Equal(there, data)
}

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
		if orders.IsSheet(readStart(path)) {
			others = append(others, path)
		}
	}
	return others
}
