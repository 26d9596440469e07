package value

import (
	"net/url"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Zones must be known on a machine that has no database of them.

	"golang.org/x/text/language"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

var (
	zoneName = regexp.MustCompile(`^[A-Za-z][\w+-]{0,30}(/[A-Za-z][\w+-]{0,30}){0,2}$`)
	zoneWord = regexp.MustCompile(`[a-z]+`)

	// People expect these to follow daylight saving time, but the zone database gives them fixed offsets.
	abbreviations = map[string]string{
		"est": "America/New_York", "edt": "America/New_York", "et": "America/New_York",
		"cst": "America/Chicago", "cdt": "America/Chicago", "mst": "America/Denver", "mdt": "America/Denver",
		"pst": "America/Los_Angeles", "pdt": "America/Los_Angeles", "pt": "America/Los_Angeles",
	}
)

// Zone reads the IANA name of a time zone. The result's String is that name.
func Zone(s string) (*time.Location, *Fault) {
	name := strings.ReplaceAll(text.Narrow(s), " ", "_")
	lower := strings.ToLower(name)
	if meant, ok := abbreviations[lower]; ok {
		return nil, &Fault{Cause: "is an abbreviation, which leaves daylight saving in doubt", Remedy: "Write an IANA name, such as " + meant + "."}
	}
	// The last three name the machine's own zone, or files beside its database.
	if zoneName.MatchString(name) && lower != "local" && lower != "localtime" && lower != "posixrules" {
		titled := zoneWord.ReplaceAllStringFunc(lower, func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
		spellings := []string{name, titled}
		switch {
		case lower == "utc":
			spellings = []string{"UTC"}
		case name == lower: // Some file systems would find it as it is.
			spellings = []string{titled, strings.ToUpper(name)}
		}
		for _, spelling := range spellings {
			if loc, err := time.LoadLocation(spelling); err == nil {
				return loc, nil
			}
		}
	}
	return nil, &Fault{Cause: "is not a known time zone", Remedy: "Write an IANA name, such as America/Los_Angeles or Europe/Berlin."}
}

// Country reads an ISO 3166 code, and returns that of two letters.
func Country(s string) (string, *Fault) {
	if region, err := language.ParseRegion(text.Narrow(s)); err == nil {
		if region = region.Canonicalize(); region.IsCountry() {
			return region.String(), nil
		}
	}
	return "", &Fault{Cause: "is not a country's code", Remedy: "Write its two letters, such as US or DE."}
}

// WebAddress reads an http or https URL that holds no user name or password.
func WebAddress(s string) (string, *Fault) {
	s = text.Clean(s)
	u, err := url.Parse(s)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", &Fault{Cause: "is not a web address", Remedy: "Write one that starts with https://."}
	case u.User != nil:
		return "", &Fault{Cause: "holds a user name or password", Remedy: "Leave that out, since the address is stored with the run."}
	}
	return u.Scheme + strings.ReplaceAll(s[len(u.Scheme):], " ", "%20"), nil
}
