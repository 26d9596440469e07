package tree

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonParser struct {
	text    string
	decoder *jsontext.Decoder
	// line is that of the byte at offset.
	offset, line int
	values       int
	limit        *Fault
}

var errLimit = errors.New("past a limit")

// parseJSON reads with jsontext, since JSON may be indented with tabs and YAML may not. malformed marks a syntax error.
func parseJSON(s string) (node *Node, fault *Fault, malformed bool) {
	decoder := jsontext.NewDecoder(strings.NewReader(s), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	p := &jsonParser{text: s, decoder: decoder, line: 1}
	node, err := p.value(1)
	if err == nil {
		if _, err = p.token(); errors.Is(err, io.EOF) {
			return node, nil, false
		}
		err = errors.New("more follows its last bracket")
	}
	if p.limit != nil {
		return nil, p.limit, false
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		p.advance(int(syntax.ByteOffset))
		err = syntax.Err
	}
	return nil, &Fault{Line: p.line, Message: "It is not valid JSON: " + err.Error() + ".", Remedy: "Check the commas, quotes and brackets there."}, true
}

func (p *jsonParser) advance(offset int) {
	if offset = min(offset, len(p.text)); offset > p.offset {
		p.line += strings.Count(p.text[p.offset:offset], "\n")
		p.offset = offset
	}
}

func (p *jsonParser) token() (jsontext.Token, error) {
	token, err := p.decoder.ReadToken()
	p.advance(int(p.decoder.InputOffset()))
	return token, err
}

func (p *jsonParser) value(depth int) (*Node, error) {
	token, err := p.token()
	switch p.values++; {
	case err != nil:
		return nil, err
	case depth > maxDepth:
		p.limit = tooDeep(p.line)
		return nil, errLimit
	case p.values > maxValues:
		p.limit = tooLarge(p.line, "100,000 values")
		return nil, errLimit
	}
	node := &Node{Line: p.line}
	switch token.Kind() {
	case '[':
		node.Kind = List
		for p.decoder.PeekKind() != ']' {
			item, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
		}
		_, err = p.token()
	case '{':
		node.Kind = Map
		for p.decoder.PeekKind() != '}' {
			key, err := p.token()
			if err != nil {
				return nil, err
			}
			pair := Pair{Key: key.String(), Line: p.line}
			if pair.Value, err = p.value(depth + 1); err != nil {
				return nil, err
			}
			node.Pairs = append(node.Pairs, pair)
		}
		_, err = p.token()
	case 'n':
	default:
		node.Kind, node.Text = Scalar, token.String()
	}
	return node, err
}
