package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The releases of the protocol that a sandbox speaks. They compare as strings.
const (
	release0111 = "2026-01-11"
	release0123 = "2026-01-23"
	release0408 = "2026-04-08"
	release0825 = "2026-08-25"
	// futureRelease is one that no buyer knows.
	futureRelease = "2099-01-01"
)

// Releases returns the releases that a sandbox speaks, oldest first.
func Releases() []string { return []string{release0111, release0123, release0408, release0825} }

// A Play is a behaviour of real shops that the sandbox can imitate, and that a careless buyer gets wrong.
type Play string

// The plays. [PlayHelp] says what each does.
const (
	Ships             Play = "ships"
	OtherHandlers     Play = "other-handlers"
	AnyToken          Play = "any-token"
	HTTPSProfile      Play = "https-profile"
	Signatures        Play = "signatures"
	UpdateID          Play = "update-id"
	PlainDescriptions Play = "plain-descriptions"
	UnreadableTimes   Play = "unreadable-times"
	Scale             Play = "scale"
	SupportedVersions Play = "supported-versions"
	UnknownRelease    Play = "unknown-release"
	PaymentRequired   Play = "payment-required"
	LowTotal          Play = "low-total"
	Catalog           Play = "catalog"
	MCP               Play = "mcp"
	APIKey            Play = "api-key"
	OAuth             Play = "oauth"
	Permalink         Play = "permalink"
)

// A playInfo describes a play. It exists from the release first to the release last.
type playInfo struct {
	name        Play
	first, last string
	does        string
}

func (p playInfo) lacking(release string) bool { return release < p.first || release > p.last }

var plays = []playInfo{
	{Ships, release0111, release0825, "passes for a real shop that ships, and takes money with no destination"},
	{OtherHandlers, release0111, release0825, "has a payment handler in its profile that its checkouts do not take"},
	{AnyToken, release0111, release0825, "lists first a second handler, lenient, which accepts any token"},
	{HTTPSProfile, release0408, release0825, "demands an agent profile at an https address"},
	{Signatures, release0111, release0825, "demands requests that are signed with a key in the agent profile"},
	{UpdateID, release0111, release0123, "selects no shipping until an update does, and demands the id in that"},
	{PlainDescriptions, release0825, release0825, `gives delivery times only as {"plain": ...}, and preselects free, late shipping`},
	{UnreadableTimes, release0111, release0825, "gives delivery times in words that name no time"},
	{Scale, release0825, release0825, "sells by the pound, and counts quantities in hundredths"},
	{SupportedVersions, release0111, release0825, "speaks a release of the future, and --ucp only through supported_versions"},
	{UnknownRelease, release0111, release0825, "speaks only a release of the future"},
	{PaymentRequired, release0123, release0825, "keeps a checkout incomplete, with a recoverable payment_required, until it is paid"},
	{LowTotal, release0111, release0825, "asks a hundredth of every price"},
	{Catalog, release0408, release0825, "has a UCP catalog"},
	{MCP, release0123, release0825, "speaks MCP, and no REST"},
	{APIKey, release0111, release0825, "demands the API key " + Key},
	{OAuth, release0111, release0825, "demands an access token, which client " + ClientID + " gets with the secret " + ClientSecret},
	{Permalink, release0825, release0825, "fills a cart from a link"},
}

// PlayHelp returns a line about each play.
func PlayHelp() string {
	var help strings.Builder
	for _, p := range plays {
		fmt.Fprintf(&help, "\n  %-19s %s", p.name, p.does)
	}
	return help.String()
}

// SetPlays sets Plays and Release. Given no release, it takes the nearest to 2026-04-08 that has all the plays.
func (o *Options) SetPlays(release string, names []string) error {
	fitting := []string{release0408, release0825, release0123, release0111}
	if release != "" {
		if !slices.Contains(fitting, release) {
			return refusal.New(refusal.InvalidInput, "--ucp is %q.", release).Then("Give one of %s.", strings.Join(Releases(), ", "))
		}
		fitting = []string{release}
	}
	o.Plays = nil
	for _, name := range names {
		i := slices.IndexFunc(plays, func(p playInfo) bool { return string(p.name) == name })
		if i < 0 {
			return refusal.New(refusal.InvalidInput, "The sandbox cannot play %q.", name).Then(`"rehearsal sandbox --help" lists what it can.`)
		}
		p := plays[i]
		fitting = slices.DeleteFunc(fitting, p.lacking)
		if len(fitting) == 0 {
			having := slices.DeleteFunc(Releases(), p.lacking)
			return refusal.New(refusal.InvalidInput, "--play %s needs release %s, which --ucp or another --play rules out.", name, strings.Join(having, " or ")).
				Then("Leave one of them out.")
		}
		o.Plays = append(o.Plays, p.name)
	}
	o.Release = fitting[0]
	return nil
}

func (s *Sandbox) plays(p Play) bool { return slices.Contains(s.options.Plays, p) }

// older reports whether the merchants speak 2026-01-11, which they do as its reference merchant does.
func (s *Sandbox) older() bool { return s.options.Release == release0111 }

// Spoken returns the release that the merchants announce for checkouts.
func (o *Options) Spoken() string {
	if slices.Contains(o.Plays, UnknownRelease) {
		return futureRelease
	}
	return o.Release
}
