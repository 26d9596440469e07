package audit

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The remedies for a file that cannot be checked.
const (
	giveEvidence  = "Give the brief as it was downloaded, ending in .json or .html, or the zip with its evidence."
	downloadAgain = "Download it again, or ask the sender for a fresh copy."
)

// notABrief says what a file is, and what to do, if it is plainly no whole brief. Otherwise it returns nothing.
func notABrief(data []byte) (cause, remedy string) {
	text := bytes.TrimSpace(data)
	starts := func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
	switch {
	case len(text) == 0:
		return "The file is empty.", downloadAgain
	case starts("%PDF"):
		return "It is a PDF, and a brief that is printed loses its signature.", giveEvidence
	case starts("\xd0\xcf\x11\xe0"):
		return "It is a spreadsheet or another office document, and not a brief.", giveEvidence
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return "It is text in UTF-16, as an editor or a shell may save it, and a brief is in UTF-8.", giveEvidence
	case starts("{"), starts("["):
		return notABriefsJSON(text)
	case starts("<") && brief.OpensLikePage(text):
		return "It is a brief's page without the signed part at its end, so it was cut short or saved again.", downloadAgain
	case starts("<"):
		return "It is a web page with no signed brief in it.", giveEvidence
	case utf8.Valid(text) && isTable(text):
		return "It is a table, such as a spreadsheet or an order sheet, and nothing signs one by itself.", giveEvidence
	}
	return "It is neither a brief nor a bundle.", giveEvidence
}

func isTable(text []byte) bool {
	heading, rest, _ := bytes.Cut(text, []byte("\n"))
	return bytes.ContainsAny(heading, ",;\t") && bytes.ContainsAny(rest, ",;\t")
}

func notABriefsJSON(text []byte) (cause, remedy string) {
	// Only the first value is read, so that a file with one on each line is known for what it is.
	first, err := jsontext.NewDecoder(bytes.NewReader(text)).ReadValue()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return "The file is cut short: its JSON stops before the end.", downloadAgain
	}
	if err != nil {
		return "Its JSON is damaged, so it was edited or did not arrive whole.", downloadAgain
	}
	var header struct {
		Format    string `json:"format"`
		Signature string `json:"signature"`
	}
	_ = json.Unmarshal(first, &header) // Any other JSON has no format.
	switch {
	case header.Format == brief.Format && header.Signature == "":
		return "It is a brief whose signature has been removed.", downloadAgain
	case header.Format == brief.Format:
		return "", ""
	case strings.HasPrefix(header.Format, "rehearsal.brief/"):
		return "It is a brief in a format that this release does not read.", "If a newer release wrote it, upgrade Rehearsal."
	case header.Format == doc.ReportFormat:
		return "It is a report alone, which is not signed and cannot be checked without its evidence.", "Give the whole bundle, as a folder or a zip, or the brief of the accepted plan."
	case strings.HasPrefix(header.Format, "rehearsal."):
		return "It is one of Rehearsal's other files, which cannot be checked alone.", "Give the whole bundle, as a folder or a zip."
	}
	return "It is JSON, but not a brief.", giveEvidence
}

func notABundle(files fs.FS) error {
	for _, name := range []string{"[Content_Types].xml", "mimetype"} {
		if _, err := fs.Stat(files, name); err == nil {
			return refusal.New(refusal.InvalidInput, "This is not a bundle: it is a spreadsheet or another office document.").Then(giveEvidence)
		}
	}
	return refusal.New(refusal.InvalidInput, "This is not a bundle: it has no %s, %s or %s.", doc.ReportFile, doc.SnapshotFile, doc.CellsFile).
		Then("Give the folder that run --out wrote, a brief's zip, or a brief as JSON or HTML.")
}

// plainly returns an error as a clause, replacing any parser's own wording.
func plainly(err error) string {
	_, syntax := errors.AsType[*jsontext.SyntacticError](err)
	_, meaning := errors.AsType[*json.SemanticError](err)
	_, packing := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return "it is cut short"
	case syntax:
		return "its JSON is damaged"
	case errors.Is(err, json.ErrUnknownName):
		return "it has a field that this release does not know, so it was edited or a newer release wrote it"
	case meaning:
		return "one of its fields holds the wrong kind of value"
	case packing, errors.Is(err, zip.ErrChecksum), errors.Is(err, zip.ErrFormat), errors.Is(err, zip.ErrAlgorithm):
		return "its compressed bytes are damaged, or locked with a password"
	}
	return err.Error()
}
