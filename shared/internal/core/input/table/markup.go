package table

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

var (
	xmlWorkbook = regexp.MustCompile(`<(\w+:)?Workbook\b[^>]*urn:schemas-microsoft-com:office:spreadsheet`)
	htmlStart   = regexp.MustCompile(`(?is)^(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|meta|style|body|div|table)\b`)
	// shopPage lists markup that a shop's page has, and an exported table does not.
	shopPage = []string{"<script", "<nav", "<form", "itemscope", "itemprop", "property=", "og:price", "product:price"}
)

// markupReaderOf returns the reader for a spreadsheet that is saved as XML or HTML, or nil.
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

// isBareTable reports whether HTML starts a table, and shows no sign of being a shop's page.
func isBareTable(data []byte) bool {
	s, _ := text.Decode(data[:min(len(data), headerBytes)])
	s = strings.ToLower(s)
	for _, sign := range shopPage {
		if strings.Contains(s, sign) {
			return false
		}
	}
	return strings.Contains(s, "<table")
}
