package term

import (
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Escape replaces the characters that would control a terminal or reorder a line with their Go escapes.
func Escape(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029'
	}
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip shortens a text to fit a table's cell.
func Clip(text string) string { return ansi.Truncate(Escape(text), 48, "…") }

// Time formats a real time, as opposed to a simulated one, in this machine's zone.
func Time(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05 MST") }

// Command returns a rehearsal command line that can be pasted into a shell, whatever its arguments hold.
// start is the command's name and flags, which are not quoted.
func Command(start string, args ...string) string {
	words := []string{"rehearsal", start}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		words = append(words, "--")
	}
	for _, arg := range args {
		words = append(words, Quote(arg))
	}
	return strings.Join(words, " ")
}

var bareWord = regexp.MustCompile(`^[\w./:+-]+$`)

// Quote returns a word as a shell needs it to be written.
func Quote(word string) string {
	switch {
	case bareWord.MatchString(word):
		return word
	case runtime.GOOS == "windows": // PowerShell's rules
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
