// Package reword defines the question and the answer when a model suggests other names for a list's items.
// The names are only used as search terms, so a model cannot invent an offer.
package reword

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// OutcomeFormat names the stored form of an [Outcome].
const OutcomeFormat = "rehearsal.model-rewording/1"

// MaxItems is the most items that a model is asked about at once.
const MaxItems = 50

const maxNames = 3

// Work is the items to find other words for.
type Work struct {
	Items []Item `json:"reword"`
}

// An Item is one line of a list. Its number is its position in the work, from 1.
type Item struct {
	Number      int    `json:"number"`
	Name        string `json:"item"`
	Description string `json:"description,omitzero"`
}

// Add adds an item, with no more of its text than a model needs.
func (w *Work) Add(name, description string) {
	w.Items = append(w.Items, Item{Number: len(w.Items) + 1, Name: fmt.Sprintf("%.120s", name), Description: fmt.Sprintf("%.120s", description)})
}

// An Answer is a model's other words.
type Answer struct {
	Items []Rewording `json:"items" max:"50" jsonschema:"Leave out an item for which you know no other name."`
}

// A Rewording is the other names of one item.
type Rewording struct {
	Number int      `json:"number" min:"1" max:"50" jsonschema:"The item's number."`
	Names  []string `json:"names" max:"3" jsonschema:"What a supplier's catalog might call the same thing, in two or three words each."`
}

// An Outcome is the result of asking a model. Nothing in it is trusted.
type Outcome struct {
	Format string `json:"format"`
	// Answer is set, or else Failure.
	Answer  *Answer `json:"answer,omitzero"`
	Failure string  `json:"failure,omitzero"`
}

// Names returns the other names of each of the work's items, as clean text. It drops whatever was not asked for.
func (a *Answer) Names(w Work) [][]string {
	names := make([][]string, len(w.Items))
	for _, r := range a.Items {
		for _, name := range r.Names {
			if name = text.Clean(name); name != "" && r.Number >= 1 && r.Number <= len(names) && len(names[r.Number-1]) < maxNames {
				names[r.Number-1] = append(names[r.Number-1], name)
			}
		}
	}
	return names
}
