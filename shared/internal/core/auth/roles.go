package auth

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The kinds of entry in a role map.
const (
	byGroup  = "group"
	byEmail  = "email"
	byDomain = "domain"
)

// A RoleMap gives roles to groups, email addresses and domains. Where there is
// one, a group that it does not list gives nothing, whatever the group is called.
type RoleMap []mapping

// A mapping is one entry of a role map, which is written KIND:WHO=ROLE+ROLE@ORGANISATION.
type mapping struct {
	kind, who string
	roles     []string
	// org is empty unless the map sorts people into organisations.
	org string
}

var (
	entryShape  = regexp.MustCompile(`^(\w+)\s*:([^=]*)=([^=@]*)(?:@([^=@]*))?$`)
	domainShape = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z0-9-]+$`)
	emailShape  = regexp.MustCompile(`^[^\s@*<>]+@([a-z0-9-]+\.)+[a-z0-9-]+$`)
	objectID    = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

	// openDomains are the largest of those at which anyone can get an address.
	openDomains = []string{"gmail.com", "googlemail.com", "outlook.com", "hotmail.com", "live.com", "yahoo.com", "icloud.com", "proton.me"}
)

// parseRoleMap reads entries separated by commas or newlines, and reports each invalid one to fault.
func parseRoleMap(text string, fault func(message, remedy string)) (m RoleMap) {
	entries := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' })
	entries = slices.DeleteFunc(entries, func(entry string) bool { return strings.TrimSpace(entry) == "" })
	if text != "" && len(entries) == 0 {
		fault("The role map has no entries.", "Write one such as domain:example.com=member, or remove the setting.")
	}
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		e, problem, remedy := parseMapping(entry)
		switch {
		case problem != "":
		case slices.ContainsFunc(m, func(other mapping) bool { return other.kind == e.kind && other.who == e.who }):
			problem, remedy = "repeats an earlier entry's "+e.kind, "Join the roles in one entry, as in buyer+finance-lead."
		case len(m) > 0 && m.hasOrgs() != (e.org != ""):
			problem, remedy = "differs from the first in whether it names an organisation", "End every entry with @ORGANISATION, or none."
		}
		if problem != "" {
			fault(fmt.Sprintf("The entry %.120q %s.", entry, problem), remedy)
			continue
		}
		m = append(m, e)
	}
	return m
}

func parseMapping(entry string) (e mapping, problem, remedy string) {
	parts := entryShape.FindStringSubmatch(entry)
	if parts == nil {
		return e, "is not KIND:WHO=ROLE", "Write entries such as email:ann@example.com=owner or domain:example.com=member, with commas between them and + between roles."
	}
	e = mapping{kind: parts[1], who: strings.TrimSpace(parts[2]), org: strings.TrimSpace(parts[4])}
	for role := range strings.SplitSeq(parts[3], "+") {
		e.roles = append(e.roles, strings.TrimSpace(role))
	}
	if e.kind != byGroup || objectID.MatchString(e.who) {
		e.who = lowerASCII(e.who)
	}
	switch {
	case e.kind != byGroup && e.kind != byEmail && e.kind != byDomain:
		return e, "is of an unknown kind", "Begin it with group:, email: or domain:."
	case e.who == "":
		return e, "names nobody", "Write the " + e.kind + " after the colon."
	case e.kind == byEmail && !emailShape.MatchString(e.who):
		return e, "holds no email address", "Write one whole address, or use domain: for everyone at a domain."
	case e.kind == byDomain && !domainShape.MatchString(e.who):
		return e, "holds no domain", "Write one such as example.com, with no @ or *. Each subdomain needs its own entry."
	case e.kind == byDomain && slices.Contains(openDomains, e.who):
		return e, "names a domain at which anyone can get an address", "List each person with email:."
	case slices.Contains(e.roles, ""):
		return e, "lacks a role", "Write one such as member after the = and after each +."
	case e.org == "" && strings.HasSuffix(entry, "@"):
		return e, "lacks an organisation", "Write its name after the @."
	}
	return e, "", ""
}

// lowerASCII leaves other letters alone, since Unicode would lower the Kelvin sign to a k.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

func (m RoleMap) hasOrgs() bool { return len(m) > 0 && m[0].org != "" }

func (m RoleMap) has(kind string) bool {
	return slices.ContainsFunc(m, func(e mapping) bool { return e.kind == kind })
}

// Check refuses a map that gives a role which the rules do not name.
func (m RoleMap) Check(named []string) error {
	var problems refusal.Problems
	for _, e := range m {
		for _, role := range e.roles {
			if !slices.Contains(named, role) {
				problems.Add(refusal.Place{Field: names.EnvRoleMap}, fmt.Sprintf("The %s %q is given the role %q, which no rule names.", e.kind, e.who, role),
					"Give one of the rules' roles, or add it to the rule file. They are: "+strings.Join(named, ", ")+".")
			}
		}
	}
	return problems.Err()
}

// find returns the roles and organisations of every entry that fits a person.
// Their email and domain are empty unless the issuer vouches for them.
func (m RoleMap) find(groups []string, email, domain string) (roles, orgs []string) {
	known := map[string][]string{byGroup: slices.Clone(groups), byEmail: {lowerASCII(email)}, byDomain: {lowerASCII(domain)}}
	for i, group := range groups {
		if objectID.MatchString(group) {
			known[byGroup][i] = lowerASCII(group)
		}
	}
	for _, e := range m {
		if slices.Contains(known[e.kind], e.who) {
			roles, orgs = append(roles, e.roles...), append(orgs, e.org)
		}
	}
	slices.Sort(roles)
	slices.Sort(orgs)
	return slices.Compact(roles), slices.Compact(orgs)
}
