//go:build !windows

package intake

import (
	"os"
	"strings"
)

func zoneHints() []string {
	const localtime = "/etc/localtime"
	tz, set := os.LookupEnv("TZ")
	switch tz = strings.TrimPrefix(tz, ":"); {
	case set && (tz == "" || tz == "UTC0"):
		return []string{"UTC"}
	case set && tz != localtime:
		// Go falls back on UTC for a TZ that it cannot read, so nothing else may be tried.
		return []string{tz}
	}
	var hints []string
	if target, err := os.Readlink(localtime); err == nil {
		hints = append(hints, target)
	}
	if name, err := os.ReadFile("/etc/timezone"); err == nil {
		hints = append(hints, string(name))
	}
	return append(hints, "UTC")
}
