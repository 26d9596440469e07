package ucp

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// misfit returns a clause that says why an entry of a setting is not an object of strings with some
// known fields. It quotes nothing of the entry, since even a field's name may be a misplaced secret.
func misfit(entry jsontext.Value, known ...string) string {
	var fields map[string]jsontext.Value
	if json.Unmarshal(entry, &fields) != nil {
		return "is not an object"
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(known, field) {
			continue
		}
		if meant, likely := text.Nearest(field, known); likely {
			return "has an unknown field, which may be meant for " + meant
		}
		return "has a field that is none of " + strings.Join(known, ", ")
	}
	return "has a value that is not in double quotes"
}
