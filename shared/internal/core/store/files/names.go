package files

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// maxFileName is the longest name that the common file systems take.
const maxFileName = 255

func (s *Store) path(o store.Object) (string, error) {
	if err := o.Validate(); err != nil {
		return "", err
	}
	parts := []string{s.dir}
	for part := range strings.SplitSeq(o.String(), "/") {
		name := escape(part)
		if len(name) > maxFileName {
			return "", fmt.Errorf("%w object name %q: a part is too long for a file", store.ErrInvalid, o)
		}
		parts = append(parts, name)
	}
	return filepath.Join(parts...), nil
}

// escape returns the file name for one part of a path. It never starts with a
// dot, which leaves those names to the store, nor ends with one, which Windows
// would drop.
func escape(part string) string {
	var name strings.Builder
	for i, c := range []byte(part) {
		plain := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_' ||
			c == '.' && 0 < i && i < len(part)-1
		if plain && (i > 0 || !isDevice(part)) {
			name.WriteByte(c)
		} else {
			fmt.Fprintf(&name, "%%%02x", c)
		}
	}
	return name.String()
}

// unescape undoes escape. It reports false for a name that escape cannot have
// made, such as a file manager's .DS_Store.
func unescape(name string) (string, bool) {
	part, err := url.PathUnescape(name)
	return part, err == nil && escape(part) == name
}

func isDevice(part string) bool {
	stem, _, _ := strings.Cut(part, ".")
	switch stem {
	case "con", "prn", "aux", "nul":
		return true
	}
	return len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && '0' <= stem[3] && stem[3] <= '9'
}
