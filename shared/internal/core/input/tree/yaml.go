package tree

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const yamlRemedy = "Check the indentation there, and put quotes around text that holds : # or a bracket."

func severalDocuments(line int) *Fault {
	return &Fault{Line: line, Message: "It holds more than one document.", Remedy: "Remove each --- but the first."}
}

func parseYAML(s string) (node *Node, fault *Fault) {
	s = strings.ReplaceAll(s, "\u00a0", " ") // Text copied from a web page is full of them.
	if fault := checkText(s); fault != nil {
		return nil, fault
	}
	defer func() {
		// The parser follows a nil pointer on some malformed texts.
		if recover() != nil {
			node, fault = nil, &Fault{Message: "It is not valid YAML.", Remedy: yamlRemedy}
		}
	}()
	tokens := lexer.Tokenize(s)
	if fault := checkTokens(tokens); fault != nil {
		return nil, fault
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		fault := &Fault{Message: "It is not valid YAML.", Remedy: yamlRemedy}
		if located := yaml.Error(nil); errors.As(err, &located) && located.GetToken() != nil {
			fault.Line = located.GetToken().Position.Line
			fault.Message = "It is not valid YAML: " + strings.TrimSuffix(text.Clean(located.GetMessage()), ".") + "."
		}
		return nil, fault
	}
	c := converter{anchors: map[string]*Node{}}
	node = &Node{Line: 1}
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); document.Body == nil || directive {
			continue
		}
		next := c.convert(document.Body, 1)
		if c.fault != nil {
			return nil, c.fault
		}
		if node.Kind == Null {
			node = next
		} else if next.Kind != Null {
			return nil, severalDocuments(next.Line)
		}
	}
	return node, nil
}

// A converter turns the parser's tree into ours, up to its first fault.
type converter struct {
	anchors map[string]*Node
	// merged counts the pairs that << has copied.
	merged int
	fault  *Fault
}

func (c *converter) fail(fault *Fault) {
	if c.fault == nil {
		c.fault = fault
	}
}

func (c *converter) convert(from ast.Node, line int) *Node {
	node := &Node{Line: line, size: 1}
	if from == nil || c.fault != nil {
		return node
	}
	node.Line = from.GetToken().Position.Line
	switch from := from.(type) {
	case *ast.NullNode:
		node.Line = line
	case *ast.AnchorNode:
		node = c.convert(from.Value, node.Line)
		c.anchors[from.Name.GetToken().Value] = node
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if named := c.anchors[name]; named != nil {
			return named
		}
		c.fail(&Fault{Line: node.Line, Message: "The alias " + text.Quote("*"+name) + " has no anchor before it.", Remedy: "Add the anchor, or put quotes around the text."})
	case *ast.TagNode:
		return c.convert(from.Value, node.Line)
	case *ast.MappingKeyNode:
		return c.convert(from.Value, node.Line)
	case *ast.SequenceNode:
		node.Kind = List
		for _, value := range from.Values {
			item := c.convert(value, value.GetToken().Position.Line)
			node.Items = append(node.Items, item)
			node.size += item.size
		}
	case *ast.MappingNode:
		c.fill(node, from.Values)
	case *ast.MappingValueNode:
		c.fill(node, []*ast.MappingValueNode{from})
	case *ast.LiteralNode:
		node.Kind, node.Text, node.Block = Scalar, from.Value.Value, true
	default:
		node.Kind, node.Text = Scalar, from.GetToken().Value
	}
	if node.Kind == Scalar {
		node.size = 1 + len(node.Text)/64
	}
	if node.size > maxValues || c.merged > maxValues {
		c.fail(tooLarge(node.Line, "100,000 values, with its aliases written out"))
	}
	return node
}

// fill makes node a map. Its own keys beat those that << merges in.
func (c *converter) fill(node *Node, entries []*ast.MappingValueNode) {
	node.Kind = Map
	var merged []*Node
	for _, entry := range entries {
		key := c.convert(entry.Key, node.Line)
		value := c.convert(entry.Value, key.Line)
		node.size += value.size
		switch {
		case entry.Key.IsMergeKey() && value.Kind == List:
			merged = append(merged, value.Items...)
		case entry.Key.IsMergeKey():
			merged = append(merged, value)
		case key.Kind == List || key.Kind == Map:
			c.fail(&Fault{Line: key.Line, Message: "A key is a list or a map.", Remedy: yamlRemedy})
		default:
			node.Pairs = append(node.Pairs, Pair{Key: key.Text, Line: key.Line, Value: value})
		}
	}
	if merged == nil || node.size > maxValues {
		return
	}
	has := map[string]bool{}
	for _, pair := range node.Pairs {
		has[pair.Key] = true
	}
	for _, other := range merged {
		if other.Kind != Map {
			c.fail(&Fault{Line: other.Line, Message: "Only a map can be merged with <<.", Remedy: "Name the anchor of one."})
		}
		c.merged += len(other.Pairs)
		for _, pair := range other.Pairs {
			if !has[pair.Key] {
				has[pair.Key], node.Pairs = true, append(node.Pairs, pair)
			}
		}
	}
}
