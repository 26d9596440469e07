// Package starter holds the working example that "rehearsal init" writes.
package starter

import "embed"

//go:embed files
var files embed.FS

// Files returns a scenario, its request and catalog, and an agent, by name.
func Files() (map[string][]byte, error) {
	entries, err := files.ReadDir("files")
	all := map[string][]byte{}
	for _, entry := range entries {
		if all[entry.Name()], err = files.ReadFile("files/" + entry.Name()); err != nil {
			return nil, err
		}
	}
	return all, err
}
