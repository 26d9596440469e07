package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/tree"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// shortForms match one entry in a table's cell, with groups in the order of the term's keys.
// Only a comma followed by a space separates values, since 4,99 is one value.
var shortForms = map[Term]*regexp.Regexp{
	Discounts:       regexp.MustCompile(`(?i)^([^:=]+)[:=] *(.+?)(?:,? (?:over|from|above) (.+))?$`),
	ShippingOptions: regexp.MustCompile(`(?i)^([^:=]+)[:=] *(.+?), (.+?)(?:,? free (?:shipping )?(?:over|from|above) (.+))?$`),
}

// Entries cuts the text of a term that is a list into its entries, whose values it does not read.
// The text is "none", the short form of [ListForm.Short], or JSON or YAML in brackets, as a request has it.
func Entries(term Term, s string) ([]Entry, *value.Fault) {
	form := term.ListForm()
	misshapen := &value.Fault{Cause: "is not a list of " + form.Noun + "s", Remedy: "Write it as " + form.Short + "."}
	entries := []Entry{}
	switch s = strings.TrimSpace(s); {
	case text.Fold(s) == "none":
		return entries, nil
	case strings.HasPrefix(s, "[") || strings.HasPrefix(s, "{"):
		return bracketed(form, s, misshapen)
	}
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ';' || r == '|' || r == '\n' }) {
		if part = text.Clean(part); part == "" {
			continue
		}
		values := shortForms[term].FindStringSubmatch(part)
		if values == nil {
			return nil, misshapen
		}
		entry := Entry{}
		for i, key := range form.Keys {
			if v := strings.TrimSpace(values[i+1]); v != "" {
				entry[key] = v
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func bracketed(form *ListForm, s string, misshapen *value.Fault) ([]Entry, *value.Fault) {
	root, fault := tree.Parse([]byte(s))
	if fault != nil {
		return nil, misshapen
	}
	nodes := root.Items
	if root.Kind != tree.List {
		nodes = []*tree.Node{root}
	}
	entries := make([]Entry, len(nodes))
	for i, node := range nodes {
		if node.Kind != tree.Map {
			return nil, misshapen
		}
		entries[i] = Entry{}
		for _, pair := range node.Pairs {
			if !slices.Contains(form.Keys, pair.Key) {
				return nil, &value.Fault{Cause: "has the key " + text.Quote(pair.Key) + ", which is not known", Remedy: "The keys are " + strings.Join(form.Keys, ", ") + "."}
			}
			if pair.Value.Kind == tree.List || pair.Value.Kind == tree.Map {
				return nil, misshapen
			}
			if pair.Value.Kind == tree.Scalar {
				entries[i][pair.Key] = strings.TrimSpace(pair.Value.Text)
			}
		}
	}
	return entries, nil
}
