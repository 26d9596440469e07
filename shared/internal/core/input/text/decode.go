// Package text decodes files and normalises what people type, so that names can be compared.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns a file as valid UTF-8 with no byte order mark, and with "\n" for every line end. It
// reads UTF-8, UTF-16 and UTF-32. Any other line is read as Windows-1252, and legacy is the number of the
// first such line, or 0. Deciding line by line keeps one stray byte from garbling the rest. The libraries
// that detect encodings decide once for a whole file, and garble short ones.
func Decode(data []byte) (s string, legacy int) {
	if wide := wideEncoding(data); wide != nil {
		if narrow, err := wide.NewDecoder().Bytes(data); err == nil {
			data = narrow
		}
	}
	for bytes.HasPrefix(data, bom) {
		data = data[len(bom):]
	}
	s = unixLines(data)
	if utf8.ValidString(s) {
		return s, 0
	}
	var b strings.Builder
	b.Grow(len(s) + len(s)/8)
	number := 0
	for line := range strings.Lines(s) {
		number++
		if utf8.ValidString(line) {
			b.WriteString(line)
			continue
		}
		if legacy == 0 {
			legacy = number
		}
		for i := range len(line) {
			b.WriteRune(charmap.Windows1252.DecodeByte(line[i]))
		}
	}
	return b.String(), legacy
}

var bom = []byte("\ufeff")

func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe, 0, 0}):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0, 0, 0xfe, 0xff}):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	}
	// Without a mark, UTF-16 shows in the zero half of each Latin letter.
	head := data[:min(len(data), 256)]
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), zeros[1] > len(head)/4 && zeros[0] < zeros[1]/4:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), zeros[0] > len(head)/4 && zeros[1] < zeros[0]/4:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func unixLines(data []byte) string {
	var b strings.Builder
	b.Grow(len(data))
	for {
		line, rest, found := bytes.Cut(data, []byte{'\r'})
		b.Write(line)
		if !found {
			return b.String()
		}
		if len(rest) == 0 || rest[0] != '\n' {
			b.WriteByte('\n')
		}
		data = rest
	}
}
