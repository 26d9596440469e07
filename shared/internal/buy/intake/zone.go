package intake

import (
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// LocalZone returns the IANA name of the machine's time zone, or "" if that
// cannot be learned. [Freeze] then asks the request for its timezone.
func LocalZone() string { return nameZone(zoneHints(), time.Local, time.Now()) }

// nameZone returns the first hint that agrees with local for the whole coming year, so that a stale setting is ignored.
func nameZone(hints []string, local *time.Location, now time.Time) string {
	for _, hint := range hints {
		if _, name, isPath := strings.Cut(hint, "zoneinfo/"); isPath {
			hint = strings.TrimPrefix(name, "posix/")
		}
		loc, fault := value.Zone(hint)
		agrees := fault == nil
		for at := now; agrees && at.Before(now.AddDate(1, 0, 0)); at = at.AddDate(0, 0, 14) {
			_, want := at.In(local).Zone()
			_, got := at.In(loc).Zone()
			agrees = got == want
		}
		if agrees {
			return loc.String()
		}
	}
	return ""
}
