package usage

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The settings, as environment variables.
const (
	EnvModel     = "REHEARSAL_MODEL"
	EnvAllowance = "REHEARSAL_ALLOWANCE"
	EnvReserve   = "REHEARSAL_MODEL_RESERVE"
	EnvTurns     = "REHEARSAL_MODEL_TURNS"
	EnvTokens    = "REHEARSAL_MODEL_TOKENS"
	EnvTime      = "REHEARSAL_MODEL_TIME"
)

// The evidence prefixes under which tickets and model calls are stored.
const (
	PrefixTicket = "ticket"
	PrefixModel  = "model"
)

// The providers.
const (
	Bedrock = "bedrock"
	OpenAI  = "openai"
)

// The APIs through which a model of [OpenAI] can be asked.
const (
	Chat      = "chat"
	Responses = "responses"
)

// DefaultModel is Nova 2 Lite, as an inference profile.
const DefaultModel = "us.amazon.nova-2-lite-v1:0"

// defaultPrice is the higher of the prices that are published for DefaultModel.
var defaultPrice = Price{Input: 33 * Dollar / 100, Output: 275 * Dollar / 100}

// MaxTime is the longest that [Limits] can allow. It fits a Lambda function and a job.
const MaxTime = 10 * time.Minute

// Settings are what an operator chooses. With no Models, no model is ever called.
type Settings struct {
	// Models are tried in order.
	Models []Model
	// Allowance is the budget before any top-up, and Reserve the most that one piece of work may spend.
	Allowance, Reserve Cost
	Limits             Limits
}

// Limits cap one piece of work.
type Limits struct {
	Turns   int   `json:"turns"`
	Tokens  int64 `json:"tokens"`
	Seconds int64 `json:"seconds"`
}

// A Model is one that may be called.
type Model struct {
	// Name is PROVIDER:ID, with #2 after a repeat.
	Name, Provider, ID string
	// Price is nil if it is not known. Such a model is never called.
	Price *Price
	// URL and Region may be empty. KeyVariable names the variable that holds an API key.
	URL, Region, KeyVariable string
	// API is [Chat] or [Responses], or empty to leave the choice to the provider's package.
	API string
}

// ReadSettings reads the settings, and refuses with every fault in them.
func ReadSettings(getenv func(string) string) (Settings, error) {
	var problems refusal.Problems
	setting := func(name, fallback, remedy string, parse func(string) bool) {
		if text := cmp.Or(strings.TrimSpace(getenv(name)), fallback); !parse(text) {
			problems.Add(refusal.Place{Field: name}, fmt.Sprintf("It cannot be %.40q.", text), remedy)
		}
	}
	var s Settings
	setting(EnvAllowance, "5", "Write US dollars, such as 20.", func(text string) (ok bool) {
		s.Allowance, ok = ParseCost(text)
		return ok
	})
	setting(EnvReserve, "0.50", "Write US dollars above 0, such as 0.25.", func(text string) bool {
		s.Reserve, _ = ParseCost(text)
		return s.Reserve > 0
	})
	setting(EnvTurns, "12", "Write a number from 1 to 50.", func(text string) bool {
		s.Limits.Turns, _ = strconv.Atoi(text)
		return s.Limits.Turns >= 1 && s.Limits.Turns <= 50
	})
	setting(EnvTokens, "200000", "Write a number from 20000 to 10000000.", func(text string) bool {
		s.Limits.Tokens, _ = strconv.ParseInt(text, 10, 64)
		return s.Limits.Tokens >= 20_000 && s.Limits.Tokens <= 10_000_000
	})
	setting(EnvTime, "2m", "Write a time from 1s to 10m.", func(text string) bool {
		longest, _ := time.ParseDuration(text)
		s.Limits.Seconds = int64(longest / time.Second)
		return longest >= time.Second && longest <= MaxTime
	})
	for entry := range strings.SplitSeq(getenv(EnvModel), ",") {
		if words := strings.Fields(entry); len(words) > 0 && entry != "off" {
			s.add(words, func(message, remedy string) {
				problems.Add(refusal.Place{Field: EnvModel}, fmt.Sprintf("Model %d %s.", len(s.Models)+1, message), remedy)
			})
		}
	}
	return s, problems.Err()
}

var (
	modelID  = regexp.MustCompile(`^[\w./:@+-]{1,200}$`)
	variable = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
)

// add reads one entry: PROVIDER[:ID] [OPTION=VALUE]...
// No fault quotes a value, since a key may have been put there by mistake.
func (s *Settings) add(words []string, fault func(message, remedy string)) {
	var m Model
	if m.Provider, m.ID, _ = strings.Cut(words[0], ":"); m.Provider == Bedrock {
		if m.ID = cmp.Or(m.ID, DefaultModel); strings.HasSuffix(m.ID, strings.TrimPrefix(DefaultModel, "us.")) {
			m.Price = new(defaultPrice)
		}
	}
	if m.Provider != Bedrock && m.Provider != OpenAI || !modelID.MatchString(m.ID) {
		fault("names no provider and model", "Write bedrock, bedrock:MODEL or openai:MODEL.")
	}
	for _, word := range words[1:] {
		switch option, value, _ := strings.Cut(word, "="); {
		case option == "price":
			if m.Price = parsePrice(value); m.Price == nil {
				fault("has a price that cannot be read", "Write dollars a million tokens in and out, with up to six decimals: price=0.30/2.50.")
			}
		case option == "url":
			m.URL = value
			if why := urlFault(value); why != "" {
				fault("has a url that "+why, "Write one such as url=http://localhost:11434/v1.")
			}
		case option == "key" && m.Provider == OpenAI:
			if m.KeyVariable = value; !variable.MatchString(value) {
				fault("has a key that names no variable", "Put the key in an environment variable, and give its name: key=MY_API_KEY.")
			}
		case option == "api" && m.Provider == OpenAI:
			if m.API = value; value != Chat && value != Responses {
				fault("has an api that is not known", "Write api=chat or api=responses.")
			}
		case option == "region" && m.Provider == Bedrock:
			m.Region = value
		default:
			fault("has an unknown option"+optionName(word), "The options are price=, url=, key= and api= for openai, and region= for bedrock. A comma goes between models.")
		}
	}
	m.Name = m.Provider + ":" + m.ID
	for n := 2; slices.ContainsFunc(s.Models, func(other Model) bool { return other.Name == m.Name }); n++ {
		m.Name = fmt.Sprintf("%s:%s#%d", m.Provider, m.ID, n)
	}
	s.Models = append(s.Models, m)
}

func urlFault(address string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), "://")
	switch u, err := url.Parse(address); {
	case scheme != "http" && scheme != "https":
		return "does not begin with http:// or https://"
	case err != nil || u.Host == "":
		return "cannot be read"
	case u.User != nil:
		return "holds a user or a password"
	}
	return ""
}

// namedOption matches a short word before an equals sign and a value, which a misplaced key would not be.
var namedOption = regexp.MustCompile(`^([A-Za-z_-]{1,12}=)[^=]`)

// optionName returns a comma and an option's name, or "" if it is not safe to repeat.
func optionName(word string) string {
	if found := namedOption.FindStringSubmatch(word); found != nil {
		return ", " + strconv.Quote(found[1])
	}
	return ""
}

func parsePrice(text string) *Price {
	in, out, _ := strings.Cut(text, "/")
	input, inputOK := ParseCost(in)
	output, outputOK := ParseCost(out)
	if p := (Price{input, output}); inputOK && outputOK && p.exact() {
		return &p
	}
	return nil
}
