package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	maxUnzipped = 128 << 20
	// Past its first 16 MiB, a workbook unzips to at most this many times its size. Real ones come to about ten.
	maxRatio  = 50
	maxSheets = 256
	maxParts  = 10_000
	maxDepth  = 64
	// maxText bounds the cells of all sheets, at one more byte for each column and row, since a few bytes of a
	// workbook can repeat a long string or skip thousands of columns.
	maxText = 64 << 20
)

type workbookReader func(data []byte, out *sheetWriter) error

// IsWorkbook reports whether data is a spreadsheet, whole or cut short: XLSX, ODS
// or XLS, or the XML or the HTML table that many programs save under the name .xls.
func IsWorkbook(data []byte) bool { return readerOf(data) != nil }

func readerOf(data []byte) workbookReader {
	holds := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(data, []byte(name)) })
	}
	switch zipped := bytes.HasPrefix(data, []byte("PK\x03\x04")); {
	case zipped && holds("xl/workbook.xml", "xl/worksheets/") && !holds("xl/workbook.bin"):
		return readXLSX
	case zipped && (holds(odsType) || holds("content.xml") && !holds("application/vnd.oasis.opendocument.")):
		return readODS
	case bytes.HasPrefix(data, []byte(compoundFile)) && !holds("W\x00o\x00r\x00d\x00D\x00o\x00c\x00u\x00m\x00e\x00n\x00t\x00\x00"):
		return readXLS
	}
	return markupReaderOf(data)
}

func readWorkbook(data []byte, read workbookReader) (f *File, err error) {
	defer func() {
		if recover() != nil { // Excelize trusts a number format to be well formed.
			f, err = nil, damaged()
		}
	}()
	out := &sheetWriter{bytesLeft: maxText}
	if err := read(data, out); err != nil {
		return nil, err
	}
	for i, s := range out.sheets {
		if s.merges == nil {
			continue
		}
		spread := &sheetWriter{bytesLeft: out.bytesLeft + len(s.text) + len(s.cells)}
		if err := out.sheets[i].spreadMerged(spread); err != nil {
			return nil, err
		}
		out.bytesLeft = spread.bytesLeft
	}
	return &File{sheets: out.sheets}, nil
}

func refuse(code refusal.Code, message, remedy string) error {
	e := refusal.New(code, "The workbook cannot be read.")
	e.Problems = []refusal.Problem{{Message: message, Remedy: remedy}}
	return e
}

func tooLarge(limit string) error {
	return refuse(refusal.LimitExceeded, "The workbook is past the limit of "+limit+".", "Save the sheet that matters as CSV.")
}

func tooManySheets() error { return tooLarge("256 sheets") }

func tooMuchText() error { return tooLarge("64 MiB of cells") }

func damaged() error {
	return refuse(refusal.InvalidInput, "The workbook is damaged or cut short.", "Save or download it again.")
}

func locked() error {
	return refuse(refusal.InvalidInput, "The file is a workbook with a password.", "Save a copy without the password.")
}

var (
	xmlWorkbook = regexp.MustCompile(`<(\w+:)?Workbook\b[^>]*urn:schemas-microsoft-com:office:spreadsheet`)
	htmlStart   = regexp.MustCompile(`(?is)^(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|meta|style|body|div|table)\b`)
	// shopPage lists markup that a shop's page has, and an exported table does not.
	shopPage = []string{"<script", "<nav", "<form", "itemscope", "itemprop", "property=", "og:price", "product:price"}
)

func markupReaderOf(data []byte) workbookReader {
	if bytes.IndexByte(data[:min(len(data), 64)], '<') < 0 {
		return nil
	}
	head, _ := text.Decode(data[:min(len(data), 4096)])
	switch head = strings.TrimSpace(head); {
	case !strings.HasPrefix(head, "<"):
	case xmlWorkbook.MatchString(head):
		return readXMLWorkbook
	case strings.Contains(head, "<office:document ") && bytes.Contains(data, []byte(odsType)):
		return func(data []byte, out *sheetWriter) error {
			return walkXML(bytes.NewReader(data), newODSReader(out).visit)
		}
	case htmlStart.MatchString(head) && isBareTable(data):
		return readHTML
	}
	return nil
}

func isBareTable(data []byte) bool {
	s, _ := text.Decode(data[:min(len(data), headerBytes)])
	s = strings.ToLower(s)
	return strings.Contains(s, "<table") && !slices.ContainsFunc(shopPage, func(sign string) bool { return strings.Contains(s, sign) })
}
