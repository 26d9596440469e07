package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone is known here exactly if the functions know it

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/start/check"
)

// settings are what the operator chooses, with -c NAME=VALUE or in cdk.json.
type settings struct {
	stage, owner, alarmEmail string
	keepData, ucpCredentials bool
	logDays, rateLimit       int
	// binaries is a folder with NAME/bootstrap for each function, if they are built already.
	binaries string
	// options are the functions' settings, by environment variable.
	options map[string]string
	models  []check.BedrockModel
	// assistantCallbacks are where the stack's own user pool may send a hosted assistant's user back to.
	assistantCallbacks []string
}

// retentions are the numbers of days for which CloudWatch can keep a log.
var retentions = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}

// readSettings returns every fault at once, before anything is built.
func readSettings(context func(name string) any) (settings, error) {
	r := &reader{context: context}
	const email = `[^@\s]+@[^@\s]+\.[^@\s]+`
	s := settings{
		stage:          r.matching("stage", "", `[a-z][a-z0-9]{0,19}`, "write up to 20 lower-case letters and digits, such as staging"),
		owner:          r.matching("owner", "", email, "write an email address"),
		alarmEmail:     r.matching("alarmEmail", "", email, "write an email address"),
		keepData:       r.matching("keepData", "true", "true|false", "write true or false") == "true",
		ucpCredentials: r.matching("ucpCredentials", "off", "on|off", "write on or off") == "on",
		logDays:        r.number("logDays", 30),
		rateLimit:      r.number("rateLimit", 50),
		binaries:       r.text("binaries"),
		options: map[string]string{
			deploy.EnvIssuer:      r.matching("issuer", "", `https://[^\s?#@/]+(/[^\s?#]*)?`, "write the https URL in its tokens' iss claim"),
			deploy.EnvClientID:    r.text("clientId"),
			deploy.EnvOrgClaim:    r.text("orgClaim"),
			deploy.EnvGroupsClaim: r.text("groupsClaim"),
			deploy.EnvRules:       r.text("rules"),
			deploy.EnvFetchAllow:  r.fetching("fetchAllow", deploy.EnvFetchAllow),
			// A decision reads live catalogs again within one request.
			deploy.EnvFetchTimeout: cmp.Or(r.fetching("fetchTimeout", deploy.EnvFetchTimeout), "20s"),
			deploy.EnvUCPProfile:   r.fetching("ucpProfile", deploy.EnvUCPProfile),
			deploy.EnvApply:        parsed(r, "apply", deploy.ParseApply),
			deploy.EnvMaxRuns:      parsed(r, "maxRuns", deploy.ParseMaxRuns),
			deploy.EnvMaxValidFor:  parsed(r, "maxValidFor", deploy.ParseMaxValidFor),
			deploy.EnvTimezone:     parsed(r, "timezone", zone),
		},
	}
	if err := check.Rules(s.options[deploy.EnvRules]); err != nil {
		r.fault("rules", "%v", err)
	}
	s.readModels(r)
	s.readSignIn(r)
	if !slices.Contains(retentions, s.logDays) {
		r.fault("logDays", "CloudWatch keeps logs for one of %v days", retentions)
	}
	switch own := s.options[deploy.EnvIssuer] != ""; {
	case own != (s.options[deploy.EnvClientID] != ""):
		r.fault("issuer", "it goes with clientId; give both or neither")
	case own && s.owner != "":
		r.fault("owner", "only the stack's own user pool can invite; add the user at your issuer")
	case !own && s.options[deploy.EnvOrgClaim] != "":
		r.fault("orgClaim", "the stack's own user pool has no organisations; give an issuer that does")
	}
	return s, errors.Join(r.faults...)
}

func zone(name string) (*time.Location, error) {
	found, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("%q is not a time zone; write one such as Europe/Paris", name)
	}
	return found, nil
}

type reader struct {
	context func(name string) any
	faults  []error
}

func (r *reader) fault(name, format string, args ...any) {
	r.faults = append(r.faults, fmt.Errorf("setting %s: %s", name, fmt.Sprintf(format, args...)))
}

// text reads a setting as the command line would give it; cdk.json may hold other types.
func (r *reader) text(name string) string {
	switch value := r.context(name).(type) {
	case nil:
		return ""
	case []any:
		words := make([]string, len(value))
		for i, word := range value {
			words[i] = fmt.Sprint(word)
		}
		return strings.Join(words, ",")
	default:
		return strings.TrimSpace(fmt.Sprint(value))
	}
}

func (r *reader) matching(name, fallback, pattern, remedy string) string {
	text := r.text(name)
	if text == "" {
		return fallback
	}
	if !regexp.MustCompile("^(" + pattern + ")$").MatchString(text) {
		r.fault(name, "%q will not do; %s", text, remedy)
	}
	return text
}

func (r *reader) number(name string, fallback int) int {
	n, _ := strconv.Atoi(r.matching(name, strconv.Itoa(fallback), `[1-9]\d{0,3}`, "write a number from 1 to 9999"))
	return n
}

func (r *reader) fetching(name, variable string) string {
	alone := map[string]string{variable: r.text(name)}
	if err := check.Fetching(func(asked string) string { return alone[asked] }); err != nil {
		r.fault(name, "%v", err)
	}
	return alone[variable]
}

func parsed[T any](r *reader, name string, parse func(string) (T, error)) string {
	text := r.text(name)
	if _, err := parse(text); err != nil {
		r.fault(name, "%v", err)
	}
	return text
}
