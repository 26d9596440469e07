package term

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
)

// A Style is a colour and a weight. Only a terminal shows it.
type Style = lipgloss.Style

// The styles.
var (
	Plain  = lipgloss.NewStyle()
	Strong = Plain.Bold(true)
	Good   = Plain.Foreground(lipgloss.Green)
	Bad    = Plain.Foreground(lipgloss.Red)
	Faint  = Plain.Faint(true)
)

// A Printer writes lines of text for people, and stops at its first error.
// It passes all text through [Escape], since most of it comes from somebody's files.
type Printer struct {
	w      io.Writer
	colour bool
	mu     sync.Mutex
	err    error
}

func newPrinter(w io.Writer) *Printer {
	if !IsTerminal(w) {
		return &Printer{w: w}
	}
	return &Printer{w: colorprofile.NewWriter(w, os.Environ()), colour: true}
}

// Styled prints one line in a style.
func (p *Printer) Styled(style Style, format string, args ...any) {
	text := Escape(fmt.Sprintf(format, args...))
	if p.colour && text != "" {
		text = style.Render(text)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil {
		_, p.err = io.WriteString(p.w, text+"\n")
	}
}

// Line prints one plain line.
func (p *Printer) Line(format string, args ...any) { p.Styled(Plain, format, args...) }

// Strong prints one bold line.
func (p *Printer) Strong(format string, args ...any) { p.Styled(Strong, format, args...) }

// Good prints one green line.
func (p *Printer) Good(format string, args ...any) { p.Styled(Good, format, args...) }

// Bad prints one red line.
func (p *Printer) Bad(format string, args ...any) { p.Styled(Bad, format, args...) }

// Faint prints one dim line.
func (p *Printer) Faint(format string, args ...any) { p.Styled(Faint, format, args...) }

// Gap prints an empty line.
func (p *Printer) Gap() { p.Line("") }

// Lines prints each text that is not empty on a line of its own, after a prefix.
func (p *Printer) Lines(prefix string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			p.Line("%s%s", prefix, text)
		}
	}
}

// Section prints a heading and its lines, or nothing if there are none.
func (p *Printer) Section(heading string, lines []string) { p.ShortSection(heading, lines, len(lines)) }

// ShortSection is Section for a long list: it prints up to limit lines, and counts the others.
func (p *Printer) ShortSection(heading string, lines []string, limit int) {
	if len(lines) == 0 {
		return
	}
	p.Gap()
	p.Strong("%s", heading)
	for i, line := range lines {
		if i == limit && len(lines) > limit+1 {
			p.Faint("  and %d more", len(lines)-limit)
			break
		}
		p.Line("  %s", line)
	}
}

// A Row is one line of a table.
type Row struct {
	Style Style
	Cells []string
}

// Rows are the body of a table.
type Rows []Row

// Add appends a row.
func (r *Rows) Add(style Style, cells ...string) { *r = append(*r, Row{style, cells}) }

// Table prints rows in columns. A heading that ends in a space aligns its column to the right.
func (p *Printer) Table(rows Rows, headings ...string) {
	rows = append(Rows{{Faint, slices.Clone(headings)}}, rows...)
	widths := make([]int, len(headings))
	for _, r := range rows {
		for i, cell := range r.Cells {
			r.Cells[i] = Escape(strings.TrimSpace(cell))
			widths[i] = max(widths[i], lipgloss.Width(r.Cells[i]))
		}
	}
	for _, r := range rows {
		var line strings.Builder
		for i, cell := range r.Cells {
			padding := strings.Repeat(" ", widths[i]-lipgloss.Width(cell))
			if strings.HasSuffix(headings[i], " ") {
				cell, padding = padding+cell, ""
			}
			line.WriteString("  " + cell + padding)
		}
		p.Styled(r.Style, "%s", strings.TrimRight(line.String(), " "))
	}
}
