package tree

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

// checkText refuses text that the YAML lexer would misread, or report with an unclear error.
func checkText(s string) *Fault {
	// Each of these may become a token, and a token takes hundreds of bytes.
	marks := 0
	for _, mark := range [...]string{"[", "{", ",", "- ", ": ", "? ", "\n"} {
		marks += strings.Count(s, mark)
	}
	if marks > 2*maxValues {
		return tooLarge(0, "100,000 values")
	}
	number := 0
	for line := range strings.Lines(s) {
		number++
		content := strings.TrimLeft(line, " \t")
		switch {
		case strings.ContainsRune(line, 0):
			return &Fault{Line: number, Message: "It is not a text file.", Remedy: "Save it as plain text in UTF-8."}
		case content == "" || content[0] == '\n' || content[0] == '#':
		case strings.Contains(line[:len(line)-len(content)], "\t"):
			return &Fault{Line: number, Message: "It is indented with a tab, which YAML does not allow.", Remedy: "Indent with spaces."}
		}
	}
	return nil
}

// A level is a list or a map that is still open.
type level struct {
	// column is where a block's entries start, and 0 within brackets.
	column int
	keys   int
}

// checkTokens applies the limits before the parser runs, since the parser's time grows with
// the square of the depth, of the number of documents and of the keys in one map.
func checkTokens(tokens token.Tokens) *Fault {
	if len(tokens) > 3*maxValues/2 {
		return tooLarge(0, "100,000 values")
	}
	var open []level
	brackets, prefixes, documents := 0, 0, 0
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			open, brackets = append(open, level{}), brackets+1
		case token.SequenceEndType, token.MappingEndType:
			if brackets > 0 {
				open, brackets = open[:len(open)-1], brackets-1
			}
		case token.SequenceEntryType, token.MappingKeyType:
			if brackets == 0 {
				open = enter(open, t.Position.Column)
			}
		case token.MappingValueType:
			key := tokens[max(i-1, 0)]
			if len(key.Value) > maxKeyLen {
				return &Fault{Line: t.Position.Line, Message: "A key is longer than the limit of 256 bytes.", Remedy: yamlRemedy}
			}
			if brackets == 0 {
				open = enter(open, key.Position.Column)
			}
			if open[len(open)-1].keys++; open[len(open)-1].keys > maxKeys {
				return tooLarge(t.Position.Line, "5,000 keys in one map")
			}
		case token.TagType, token.AnchorType:
			prefixes++
		case token.DocumentHeaderType, token.DocumentEndType:
			if documents++; documents > maxDepth {
				return severalDocuments(t.Position.Line)
			}
		}
		if t.Type == token.MappingValueType || t.Type == token.CollectEntryType || t.Type == token.SequenceEntryType {
			prefixes = 0
		}
		if len(open) > maxDepth || prefixes > maxDepth {
			return tooDeep(t.Position.Line)
		}
	}
	return nil
}

// enter returns the levels that are open at a block's entry in a column.
func enter(open []level, column int) []level {
	for len(open) > 0 && open[len(open)-1].column > column {
		open = open[:len(open)-1]
	}
	if len(open) == 0 || open[len(open)-1].column < column {
		open = append(open, level{column: column})
	}
	return open
}
