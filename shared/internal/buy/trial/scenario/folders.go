package scenario

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// LoadAll reads the scenarios at some paths, where a folder stands for all those
// below it. What is wrong with any of them comes back in one refusal.
func (l *Loader) LoadAll(ctx context.Context, paths []string) (all []*Scenario, _ error) {
	var problems refusal.Problems
	loaded, said := map[string]bool{}, map[refusal.Problem]bool{}
	for _, path := range paths {
		files, err := l.find(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			whole, err := filepath.Abs(file)
			if err != nil || loaded[whole] { // A scenario that is named twice must not count twice.
				continue
			}
			loaded[whole] = true
			s, err := l.Load(ctx, file)
			why := refusal.As(err)
			if err != nil && (why == nil || why.Problems == nil) {
				return nil, err
			}
			if all = append(all, s); why == nil {
				continue
			}
			for _, p := range why.Problems {
				if !said[p] {
					said[p] = true
					problems.Add(p.Place, p.Message, p.Remedy)
				}
			}
		}
	}
	return all, problems.Err()
}

// find returns the scenarios in a folder, or the path itself if it is none.
func (l *Loader) find(root string) (files []string, _ error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, nil //nolint:nilerr // Reading it says what is wrong.
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, filepath.FromSlash(name))
		switch {
		case err != nil:
			return refusal.Invalid("%s cannot be read: %v.", path, err).Then("Check its permissions.")
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			return nil
		}
		data, err := l.Read(path)
		if err == nil && looksLikeScenario(data) {
			files = append(files, path)
		}
		return err
	})
	if err == nil && files == nil {
		err = refusal.Invalid("There is no scenario in %s.", root).Then("\"rehearsal init\" writes an example.")
	}
	return files, err
}
