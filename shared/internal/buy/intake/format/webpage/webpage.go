// Package webpage finds the data that an HTML page holds for programs: JSON-LD,
// microdata and OpenGraph. It returns each as JSON-LD, for package schemaorg to read.
package webpage

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Page is what one pass over a page's tags has found.
type Page struct {
	// Scripts are its blocks of JSON-LD, and Broken those that are not JSON.
	Scripts []jsonview.Value
	Broken  []catalog.Skip

	source string
	// itemLines holds the line of each tag that starts an item of microdata.
	itemLines []int
	// properties holds the first value of each OpenGraph property.
	properties map[string]property
}

type property struct {
	line    int
	content string
}

// Scan goes through a page. Its error is the refusal of one that is past a limit.
func Scan(source string) (*Page, error) {
	p := &Page{source: source, properties: map[string]property{}}
	tokens, line, inScript := html.NewTokenizer(strings.NewReader(source)), 1, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := line
		line += bytes.Count(tokens.Raw(), []byte{'\n'})
		if inScript && kind == html.TextToken {
			if err := p.addScript(string(tokens.Raw()), start); err != nil {
				return nil, err
			}
		}
		inScript = (kind == html.StartTagToken || kind == html.SelfClosingTagToken) && p.addTag(tokens, start)
	}
	return p, nil
}

// addTag reads the current tag, and reports whether it starts a block of JSON-LD.
func (p *Page) addTag(tokens *html.Tokenizer, line int) (opensScript bool) {
	name, more := tokens.TagName()
	isScript, isMeta := string(name) == "script", string(name) == "meta"
	var key, content string
	for more {
		var attribute, v []byte
		switch attribute, v, more = tokens.TagAttr(); {
		case string(attribute) == "itemscope":
			p.itemLines = append(p.itemLines, line)
		case isScript && string(attribute) == "type":
			opensScript = strings.Contains(strings.ToLower(string(v)), "ld+json")
		case isMeta && (string(attribute) == "property" || string(attribute) == "name" && key == ""):
			key = strings.ToLower(string(bytes.TrimSpace(v)))
		case isMeta && string(attribute) == "content":
			content = text.Clean(string(v))
		}
	}
	if key != "" && content != "" {
		p.addProperty(key, property{line, content})
	}
	return opensScript
}

func (p *Page) addScript(script string, line int) error {
	switch document, err := parseScript(script, line); {
	case err == nil:
		p.Scripts = append(p.Scripts, document)
	case err.Limit != "":
		return catalog.TooLarge(err.Line, err.Limit)
	default:
		reason := catalog.Reason{Message: "A block of JSON-LD is not valid JSON: " + text.Clean(err.Cause) + ".", Remedy: "Ask the shop for its product feed."}
		p.Broken = append(p.Broken, catalog.Skip{Line: err.Line, Kind: catalog.BadOffer, Reasons: []catalog.Reason{reason}})
	}
	if len(p.Scripts)+len(p.Broken) > catalog.MaxOffers {
		return catalog.TooLarge(line, "200,000 blocks of JSON-LD")
	}
	return nil
}

// parseScript forgives what templates commonly do: a comment or CDATA around
// the JSON, a semicolon after it, and a line break inside a string.
func parseScript(s string, line int) (jsonview.Value, *jsonview.Fault) {
	document, err := jsonview.Parse(s, line)
	if err == nil || err.Limit != "" {
		return document, err
	}
	s = strings.NewReplacer("<![CDATA[", "", "]]>", "", "\n", " ", "\t", " ").Replace(s)
	if start, end := strings.IndexAny(s, "{["), strings.LastIndexAny(s, "}]"); start >= 0 && end > start {
		if document, again := jsonview.Parse(s[start:end+1], line); again == nil {
			return document, nil
		}
	}
	return document, err
}
