package orders

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Check holds a CSV file to the sheet's facts, and returns the line of the first that is wrong, with a
// clause that says how. The order of columns and the quoting are free, and an empty column may be absent.
func (s *Sheet) Check(data []byte) (line int, err error) {
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark))))
	headings, err := r.Read()
	if err != nil {
		return unreadable(err)
	}
	columns, err := s.columnsOf(headings)
	if err != nil {
		return 1, err
	}
	line = 1
	for _, want := range s.rows {
		got, err := r.Read()
		if errors.Is(err, io.EOF) {
			return line + 1, errors.New("it ends before the last line of the order")
		} else if err != nil {
			return unreadable(err)
		}
		line, _ = r.FieldPos(0)
		for i, column := range columns {
			if got[i] != want[column] {
				return line, fmt.Errorf("%s is %.120q, where it must be %.120q", headings[i], got[i], want[column])
			}
		}
	}
	if _, err := r.Read(); !errors.Is(err, io.EOF) {
		return line + 1, errors.New("it has a line that the order does not")
	}
	return 0, nil
}

// columnsOf returns the sheet's column for each of a file's headings.
func (s *Sheet) columnsOf(headings []string) ([]int, error) {
	columns := make([]int, len(headings))
	for i, heading := range headings {
		if columns[i] = slices.Index(s.headings, heading); columns[i] < 0 {
			return nil, fmt.Errorf("this release knows no column %.120q; if a newer release wrote it, upgrade Rehearsal", heading)
		}
	}
	for column, heading := range s.headings {
		filled := slices.ContainsFunc(s.rows, func(row []string) bool { return row[column] != "" })
		if filled && !slices.Contains(columns, column) {
			return nil, fmt.Errorf("it lacks the column %q", heading)
		}
	}
	return columns, nil
}

func unreadable(err error) (line int, _ error) {
	if wrong, ok := errors.AsType[*csv.ParseError](err); ok {
		return wrong.StartLine, fmt.Errorf("it cannot be read as CSV: %w", wrong.Err)
	}
	return 1, errors.New("it is empty")
}
