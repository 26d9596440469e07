package request

import (
	"regexp"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

var (
	hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)
	bareHost  = regexp.MustCompile(`^[\pL\pN-]+(?:\.[\pL\pN-]+)+(?::\d+)?(?:[/?]|$)`)
)

// IsAddress reports whether a name that could be a path is an address instead.
func IsAddress(s string) bool { return hasScheme.MatchString(s) }

// Address reads what is known to be an address, so that https:// may be left out.
func Address(s string) (string, *value.Fault) {
	if bareHost.MatchString(s) {
		s = "https://" + s
	}
	return value.WebAddress(s)
}
