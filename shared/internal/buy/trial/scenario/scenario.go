// Package scenario reads scenarios: a request, the conditions to try it under,
// an agent, and what to expect. docs/agents.md lists the keys.
package scenario

import (
	"cmp"
	"context"
	_ "embed" // for the schema
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// Format is the version of a scenario's keys.
const Format = "rehearsal.scenario/1"

// Schema is a scenario's JSON Schema, for editors.
//
//go:embed scenario.schema.json
var Schema []byte

// A Scenario is a scenario file that has been read and validated.
type Scenario struct {
	// File is its path as it was typed, and RequestFile that of its request.
	File, RequestFile string
	Name              string
	Shop              *Shop
	// Setups has one for each condition.
	Setups  []episode.Setup
	Agent   Agent
	Timeout time.Duration
	HeldOut bool
	// Targets are the careless buyers that it is meant to catch.
	Targets []buyers.Habit
	Expect  Expect
	// ForAgents is the place of the first key that needs an agent, and
	// ForReports that of a key that rules one out. Either may be zero.
	ForAgents, ForReports refusal.Place
}

// An Agent is a script or a fixture, or neither.
type Agent struct {
	Script  string
	Fixture *episode.Fixture
	Place   refusal.Place
}

// A Loader reads scenarios, and caches their requests. It is not safe for concurrent use.
type Loader struct {
	// Now and Timezone serve a scenario that gives none.
	Now      time.Time
	Timezone string
	Read     func(path string) ([]byte, error)
	// Open returns what reads the catalogs of the request at a path.
	Open func(path string) intake.Opener

	shops map[shopKey]*Shop
}

var keys = []string{
	"request", "conditions", "agent", "expect", "name", "now", "timezone", "tools", "tools_hash",
	"max_calls", "timeout", "allow_hosts", "held_out", "targets", "format", "$schema",
}

// maxCalls keeps the sum of all that an agent could pay within an integer.
const maxCalls = 5_000

// Load reads the scenario at a path. All that is wrong with it, its request
// and its catalogs comes back in one refusal.
func (l *Loader) Load(ctx context.Context, path string) (*Scenario, error) {
	data, err := l.Read(path)
	if err != nil {
		return nil, err
	}
	return l.Parse(ctx, path, data)
}

// Parse is Load for a file that has been read already.
func (l *Loader) Parse(ctx context.Context, path string, data []byte) (*Scenario, error) {
	s := &Scenario{File: path}
	r := &reader{Scenario: s, Reader: form.Reader{File: path, Strict: true}, loader: l}
	root, ok := r.parse(data)
	if !ok {
		return nil, r.err()
	}
	if root.Kind == tree.Map && has(root.Node, "items") && !has(root.Node, "request") {
		r.Report(root, "This is a request, and not a scenario.", "Name it under request in a scenario, or write some with --generate.")
		return nil, r.err()
	}
	top := r.object(root, keys...)
	r.oneOf(top.Get("format"), Format)
	s.Name = cmp.Or(r.Text(top.Get("name")), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err := r.readRequest(ctx, top); err != nil {
		return nil, err
	}
	r.readAgent(top.Get("agent"))
	r.readExpect(top.Get("expect"))
	s.Expect.Schemas = r.Text(r.forAgents(top.Get("tools_hash")))
	s.Timeout, s.HeldOut = r.duration(top.Get("timeout")), r.flag(r.forAgents(top.Get("held_out")))
	for _, f := range r.list(r.forAgents(top.Get("targets"))) {
		s.Targets = append(s.Targets, oneOf(r, f, buyers.Careless))
	}
	base := verify.Stage{Role: r.role(r.forAgents(top.Get("tools"))), MaxCalls: r.count(r.forAgents(top.Get("max_calls")), 1, maxCalls)}
	hosts := r.hosts(top.Get("allow_hosts"))
	stages := r.readConditions(top.Get("conditions"), base)
	if err := r.err(); err != nil {
		return nil, err
	}
	for _, stage := range stages {
		complete, err := episode.CompleteStage(s.Shop.Snapshot, stage)
		if err != nil {
			return nil, err
		}
		s.Setups = append(s.Setups, episode.Setup{Snapshot: s.Shop.Snapshot, Stage: complete, Hosts: hosts})
	}
	return s, nil
}

func has(node *tree.Node, keys ...string) bool {
	return slices.ContainsFunc(node.Pairs, func(p tree.Pair) bool { return slices.Contains(keys, p.Key) })
}

// looksLikeScenario reports whether a file that was found in a folder is meant as a
// scenario, however faulty, and not as a request, a fixture, a catalog or evidence.
func looksLikeScenario(data []byte) bool {
	node, fault := tree.Parse(data)
	if fault != nil {
		return scenarioKey.Match(data)
	}
	// A snapshot and a report have a request too.
	other := slices.ContainsFunc(node.Pairs, func(p tree.Pair) bool {
		return p.Key == "format" && p.Value != nil && strings.HasPrefix(p.Value.Text, "rehearsal.") && !strings.HasPrefix(p.Value.Text, "rehearsal.scenario/")
	})
	return !other && has(node, "request", "agent", "expect")
}

var scenarioKey = regexp.MustCompile(`(?m)^[\s{]*"?(request|agent|expect)"?\s*:`)

func (s *Scenario) resolvePath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.File), name)
}

func (r *reader) readRequest(ctx context.Context, top form.Object) error {
	now, zone := r.loader.Now, r.loader.Timezone
	if text := r.Text(top.Get("now")); text != "" {
		if at, err := time.Parse(time.RFC3339, text); err == nil && at.Unix() > 0 {
			now = at
		} else {
			r.Report(top.Get("now"), "The time is not in RFC 3339.", "Write one such as 2027-06-09T18:00:00-07:00.")
		}
	}
	if loc, ok := form.Parse(&r.Reader, top.Get("timezone"), value.Zone); ok {
		zone = loc.String()
	}
	f := top.Get("request")
	if f.Absent() {
		r.Report(f, "The scenario has no request.", "Name its file, as in request: camping.yaml.")
	}
	name := r.Text(f)
	if name == "" {
		return nil
	}
	r.RequestFile = r.resolvePath(name)
	var err error
	r.Shop, err = r.loader.shop(ctx, shopKey{r.RequestFile, now.Unix(), zone})
	if why := refusal.As(err); why != nil {
		r.addRefusal(f, why)
		return nil
	}
	return err
}

func (r *reader) role(f form.Field) (role []string) {
	var given []string
	for _, entry := range r.list(f) {
		given = append(given, r.oneOf(entry, verify.Tools...))
	}
	if !f.Absent() && given == nil {
		r.Report(f, "The agent has no tools.", "List those that it may call, or leave the key out for all.")
	}
	for _, name := range verify.Tools {
		if slices.Contains(given, name) {
			role = append(role, name)
		}
	}
	return role
}

var hostPattern = regexp.MustCompile(`^((\*\.)?[\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?$`)

func (r *reader) hosts(f form.Field) (hosts []string) {
	for _, entry := range r.list(f) {
		if hosts = append(hosts, r.Text(entry)); !hostPattern.MatchString(hosts[len(hosts)-1]) {
			r.Report(entry, "This is not a host.", "Write one such as api.example.com, api.example.com:443 or \"*.example.com\", with no scheme or path.")
		}
	}
	return hosts
}

func (r *reader) duration(f form.Field) time.Duration {
	text := r.Text(f)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, fault := value.Duration(text)
	if text != "" && (fault != nil || d <= 0) {
		r.Report(f, "The "+f.Key+" is no length of time.", "Write one such as 30s or 5m.")
	}
	return d
}
