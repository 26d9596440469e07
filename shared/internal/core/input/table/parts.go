package table

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// parts holds the files of a workbook by their paths, in lower case.
type parts map[string]*zip.File

// openParts opens the archive, and checks the sizes that it declares. Package zip fails if a part is larger than declared.
func openParts(data io.ReaderAt, length int64) (parts, error) {
	archive, err := zip.NewReader(data, length)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is unzipped to the disk.
		return nil, damaged()
	}
	if len(archive.File) > maxParts {
		return nil, tooLarge("10,000 parts")
	}
	all, size := parts{}, uint64(0)
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, maxUnzipped+1); size > maxUnzipped {
			return nil, tooLarge("128 MiB when unzipped")
		}
		all[partPath("", part.Name)] = part
	}
	if size > 16<<20+maxRatio*uint64(length) {
		return nil, tooLarge("50 times its own size when unzipped")
	}
	return all, nil
}

func partPath(folder, name string) string {
	if name = strings.ToLower(strings.ReplaceAll(name, `\`, "/")); strings.HasPrefix(name, "/") {
		folder = ""
	}
	return path.Join("/", folder, name)
}

// An element is an XML start tag, or an end tag if closed is set.
type element struct {
	name, parent string
	attributes   []xml.Attr
	closed       bool
	// text is what stood just before the tag. It is overwritten by the next element's.
	text []byte
}

func (e *element) get(attribute string) string {
	for _, a := range e.attributes {
		if a.Name.Local == attribute {
			return a.Value
		}
	}
	return ""
}

// count returns an attribute that counts rows, columns or spaces, or absent if it is not
// a positive number. A count too large for any sheet is cut down, so that sums cannot overflow.
func (e *element) count(attribute string, absent int) int {
	n, _ := strconv.ParseInt(e.get(attribute), 10, 64)
	if n < 1 {
		return absent
	}
	return int(min(n, 2*maxText))
}

// walk streams a part's elements, as each opens and closes. A part is read only
// once, so that sheets which all name one part cannot multiply the work.
func (p parts) walk(name string, visit func(e *element) error) error {
	part := p[name]
	if delete(p, name); part == nil {
		return damaged()
	}
	r, err := part.Open()
	if err != nil {
		return damaged()
	}
	defer r.Close()
	return walkXML(r, visit)
}

func walkXML(r io.Reader, visit func(e *element) error) error {
	d := xml.NewDecoder(bufio.NewReaderSize(r, 32<<10))
	d.CharsetReader = charset.NewReaderLabel
	var e element
	open := []string{""}
	for {
		token, err := d.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 1 {
			return nil
		} else if err != nil {
			return damaged()
		}
		switch token := token.(type) {
		case xml.StartElement:
			e.name, e.parent, e.attributes, e.closed = token.Name.Local, open[len(open)-1], token.Attr, false
			if open = append(open, e.name); len(open) > maxDepth {
				return tooLarge("64 levels of nesting")
			}
		case xml.EndElement:
			if open[len(open)-1] != token.Name.Local || len(open) == 1 {
				return damaged()
			}
			open = open[:len(open)-1]
			e.name, e.parent, e.attributes, e.closed = token.Name.Local, open[len(open)-1], nil, true
		case xml.CharData:
			e.text = append(e.text, token...)
			continue
		default:
			continue
		}
		if err := visit(&e); err != nil {
			return err
		}
		e.text = e.text[:0]
	}
}
