// Package auth identifies users, by the tokens of an OpenID Connect issuer.
package auth

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Principal is whoever gives a command. It sees only its organisation's data.
type Principal struct {
	Org string `json:"org"`
	// ID is stable, and Name is what people call them.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Groups are the roles that the role map gives, or with no map the issuer's groups, under its names for them.
	Groups []string `json:"groups,omitempty"`
	// WhyNoRole tells somebody who has signed in why they have no groups.
	WhyNoRole string `json:"why_no_role,omitzero"`
}

// LocalOrg is the organisation of a machine's own user. No token can name it.
const LocalOrg = "local"

// Roles returns the principal's groups. The local user is always an owner.
func (p Principal) Roles() []string {
	if p.Org == LocalOrg {
		return []string{"owner"}
	}
	return p.Groups
}

// DefaultOrg holds everyone who signs in where no organisation claim is configured.
// It is not the organisation of a machine's own user, whose runs name files on its disk.
const DefaultOrg = "default"

type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// list reads a claim that is one text or several.
func (c claims) list(name string) (texts []string) {
	values, ok := c[name].([]any)
	if !ok {
		values = []any{c[name]}
	}
	for _, value := range values {
		if text, _ := value.(string); strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s Settings) groupsClaims() []string {
	if s.GroupsClaim != "" {
		return []string{s.GroupsClaim}
	}
	return []string{"groups", "cognito:groups"}
}

func (c claims) principal(s Settings) (Principal, error) {
	var groups, orgs []string
	for _, name := range s.groupsClaims() {
		groups = append(groups, c.list(name)...)
	}
	who := Principal{Org: DefaultOrg, ID: c.text("sub"), Name: c.name(), Groups: groups}
	if len(s.Roles) > 0 {
		email, domain := c.mailbox(s.Issuer)
		who.Groups, orgs = s.Roles.find(groups, email, domain)
	}
	if len(who.Groups) == 0 {
		who.WhyNoRole = c.whyNoRole(s, groups)
	}
	switch {
	case !s.HasOrgs():
		return who, nil
	case s.OrgClaim != "":
		if orgs = c.list(s.OrgClaim); len(orgs) != 1 {
			return Principal{}, refusal.New(refusal.Forbidden, "Your account must belong to one organisation, and its claim %q names %d.", s.OrgClaim, len(orgs)).
				Then("Ask whoever manages sign-in to set it, and sign in again.")
		}
	case len(orgs) != 1:
		message := fmt.Sprintf("Your account must belong to one organisation, and the role map puts it in %d. %s", len(orgs), who.WhyNoRole)
		return Principal{}, refusal.New(refusal.Forbidden, "%s", strings.TrimSpace(message)).Then("Ask whoever runs this server to change the map, or sign in with another account.")
	}
	who.Org = orgKey(orgs[0])
	return who, nil
}

// whyNoRole says what a token lacks. It quotes nothing of the role map, since a stranger may be reading.
func (c claims) whyNoRole(s Settings, groups []string) string {
	var reasons []string
	if s.Roles.has(byEmail) || s.Roles.has(byDomain) {
		switch email, domain := c.mailbox(s.Issuer); {
		case c.text("email") == "":
			reasons = append(reasons, "Your token holds no email address.")
		case c.verifiedEmail() == "":
			reasons = append(reasons, "The issuer does not say that your email address is verified, so it does not count.")
		case email == "" && s.Issuer == google:
			reasons = append(reasons, "Your account is neither Gmail's nor a Google Workspace domain's, so its address does not count.")
		default:
			reasons = append(reasons, fmt.Sprintf("The role map lists neither %.200s nor the domain %.200s.", email, domain))
		}
	}
	if len(s.Roles) == 0 || s.Roles.has(byGroup) {
		switch {
		case len(groups) > 0:
			reasons = append(reasons, fmt.Sprintf("The role map lists none of your groups: %.400s.", visible(strings.Join(groups, ", "))))
		case c.tooManyGroups():
			reasons = append(reasons, "You are in too many groups for the issuer to list. The operator can use app roles, or have it send only the groups that are assigned to this application.")
		case s.GroupsClaim == "" && len(c.list("roles")) > 0:
			reasons = append(reasons, `Your token holds no groups. It does hold roles, which count once the operator sets the groups claim to "roles".`)
		default:
			reasons = append(reasons, fmt.Sprintf("Your token holds no groups in the claim %q. The operator can have the issuer send them, or map your email address to a role.", s.groupsClaims()[0]))
		}
	}
	return strings.Join(reasons, " ")
}

// verifiedEmail returns the user's email address if the issuer vouches for it, and otherwise nothing.
func (c claims) verifiedEmail() string {
	email, verified := c.text("email"), c["email_verified"]
	if verified == nil {
		verified = c["xms_edov"] // Entra has only this claim, which says that the domain's owner is verified.
	}
	// Cognito gives the flag as a string for a federated user.
	if (verified == true || verified == "true") && email == visible(email) {
		return email
	}
	return ""
}

// name returns a verified email address if there is one. Users choose any other name
// themselves, so it is marked as unverified and shown with the token's subject.
func (c claims) name() string {
	if email := c.verifiedEmail(); email != "" {
		return email
	}
	chosen := visible(cmp.Or(c.text("preferred_username"), c.text("email"), c.text("name"), c.text("cognito:username")))
	chosen = strings.NewReplacer("(", "", ")", "").Replace(chosen)
	return fmt.Sprintf("%.64s (unverified name, id %s)", cmp.Or(chosen, "Somebody"), visible(c.text("sub")))
}

// visible removes unprintable characters, which could hide or reorder the text around them.
func visible(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

var notInKey = regexp.MustCompile(`[^a-z0-9]+`)

// orgKey returns "org-NAME-HASH", which is safe in any store, on any file system.
// NAME is for whoever reads the store; 128 bits of the claim's SHA-256 keep organisations apart.
func orgKey(claim string) string {
	sum := sha256.Sum256([]byte(claim))
	return fmt.Sprintf("org-%.24s-%x", notInKey.ReplaceAllString(strings.ToLower(claim), "-"), sum[:16])
}
