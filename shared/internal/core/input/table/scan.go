package table

import (
	"iter"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// maxCells bounds the memory that one row can take.
const maxCells = 4096

// A scanner cuts text into rows. Its cells are slices of the text wherever possible, and a damaged row
// does not affect the rows after it. A copy of a scanner continues from the same place.
type scanner struct {
	rest      string
	line      int
	separator byte
	// cells is set for a workbook's sheet, and gives the place of each cell that is left in rest.
	cells []place
}

func (sc scanner) rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		own := sc
		var cells []string
		for {
			row, ok := own.next(cells)
			if !ok || !yield(row) {
				return
			}
			cells = row.Cells
		}
	}
}

// next returns the next row that is not blank, with its cells in buffer.
func (sc *scanner) next(buffer []string) (Row, bool) {
	if sc.cells != nil {
		return sc.nextInSheet(buffer)
	}
	for sc.rest != "" {
		row, blank := Row{Line: sc.line, Cells: buffer[:0]}, true
		for more := true; more; {
			cell, malformed := sc.cell()
			if len(row.Cells) < maxCells {
				row.Cells = append(row.Cells, cell)
			} else {
				malformed = malformed || cell != ""
			}
			row.Malformed, blank = row.Malformed || malformed, blank && cell == ""
			if row.Unended = sc.rest == ""; row.Unended {
				break
			}
			more, sc.rest = sc.rest[0] != '\n', sc.rest[1:]
		}
		sc.line++
		if !blank {
			return row, true
		}
		buffer = row.Cells
	}
	return Row{}, false
}

// cell reads up to the next separator or line end.
func (sc *scanner) cell() (cell string, malformed bool) {
	s, separator := sc.rest, sc.separator
	for s != "" && s[0] == ' ' && separator != ' ' {
		s = s[1:]
	}
	opens := s != "" && s[0] == '"'
	if opens {
		if cell, ok := sc.quoted(s[1:]); ok {
			return unwrap(cell), false
		}
	}
	end, plain := 0, true
	for ; end < len(s); end++ {
		c := s[end]
		if c == separator {
			break
		}
		if c-' ' > '~'-' ' { // It is not printable ASCII.
			if c == '\n' {
				break
			}
			plain = false
		}
	}
	cell, sc.rest = s[:end], s[end:]
	if !plain || end > 0 && cell[end-1] == ' ' {
		cell = text.Clean(cell)
	}
	return unwrap(cell), opens && strings.Count(cell, `"`)%2 == 1
}

// quoted reads a cell from after its opening quote. It reads nothing unless
// the closing quote ends the cell.
func (sc *scanner) quoted(s string) (string, bool) {
	end, doubled := 0, false
	for {
		i := strings.IndexByte(s[end:], '"')
		if i < 0 {
			return "", false
		}
		if end += i; end+1 == len(s) || s[end+1] != '"' {
			break
		}
		end, doubled = end+2, true
	}
	rest := s[end+1:]
	for rest != "" && rest[0] == ' ' && sc.separator != ' ' {
		rest = rest[1:]
	}
	if rest != "" && rest[0] != sc.separator && rest[0] != '\n' {
		return "", false
	}
	cell := s[:end]
	sc.rest, sc.line = rest, sc.line+strings.Count(cell, "\n")
	if doubled {
		cell = strings.ReplaceAll(cell, `""`, `"`)
	}
	return text.Clean(cell), true
}

// unwrap returns 00123 for ="00123", which exports write so that a spreadsheet keeps the zeros.
func unwrap(cell string) string {
	if len(cell) >= 3 && cell[0] == '=' && cell[1] == '"' && strings.IndexByte(cell[2:], '"') == len(cell)-3 {
		return strings.TrimSpace(cell[2 : len(cell)-1])
	}
	return cell
}
