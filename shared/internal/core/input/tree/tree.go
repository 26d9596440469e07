// Package tree reads YAML or JSON into a tree that keeps each value's line and
// its text as written, so that 00123 and 1.10 never pass through a number.
package tree

import (
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Kind is the shape of a [Node].
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// A Node is a value. An alias shares the Node of its anchor.
type Node struct {
	Kind Kind
	Line int
	Text string
	// Block means that Text starts on the line after Line, as it does after | in YAML.
	Block bool
	Items []*Node
	// Pairs is in the order written, and may repeat a key.
	Pairs []Pair

	// size counts the nodes from here down, with aliases written out.
	size int
}

// A Pair is one entry of a map.
type Pair struct {
	Key   string
	Line  int
	Value *Node
}

// A Fault is why a text cannot be read at all. Message and Remedy are whole sentences.
type Fault struct {
	Line            int
	Message, Remedy string
	// TooLarge marks a text that is past a limit, and may otherwise be valid.
	TooLarge bool
}

// These bound the time and memory that any text can take.
const (
	maxDepth  = 16
	maxValues = 100_000
	maxKeys   = 5_000
	maxKeyLen = 256
)

func tooDeep(line int) *Fault {
	return &Fault{Line: line, Message: "It is nested deeper than the limit of 16 levels.", Remedy: "Check its brackets and its indentation."}
}

func tooLarge(line int, limit string) *Fault {
	return &Fault{Line: line, Message: "It is past the limit of " + limit + ".", TooLarge: true}
}

var codeFence = regexp.MustCompile("(?m)^```\\w* *$")

// Parse reads one document, in any encoding that [text.Decode] knows.
// An empty one is a Null.
func Parse(data []byte) (*Node, *Fault) {
	s, _ := text.Decode(data)
	if strings.Contains(s, "```") {
		s = codeFence.ReplaceAllString(s, "")
	}
	if start := strings.TrimSpace(s); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return parseYAML(s)
	}
	node, fault, malformed := parseJSON(s)
	if malformed {
		// YAML in braces is looser than JSON, and may be what was meant.
		if node, yamlFault := parseYAML(s); yamlFault == nil || !strings.Contains(s, `":`) {
			return node, yamlFault
		}
	}
	return node, fault
}
