package table

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// pack returns numbers of fixed size and strings as their bytes. An int takes two.
func pack(fields ...any) (b []byte) {
	for _, field := range fields {
		switch field := field.(type) {
		case string:
			b = append(b, field...)
		case int:
			b = append(b, byte(field&0xff), byte(field>>8&0xff))
		default:
			b, _ = binary.Append(b, binary.LittleEndian, field)
		}
	}
	return b
}

func rec(kind int, fields ...any) []byte {
	body := pack(fields...)
	return pack(kind, len(body), body)
}

// biff returns the stream of a workbook whose sheets all start at the same cells, under the header a, b.
func biff(version, sheets int, globals, cells []byte) []byte {
	flags := "\x00"
	if version < 0x600 {
		flags = ""
	}
	bof, eof := rec(recordBOF, version, 0), rec(recordEOF)
	sheet := func(start int) []byte { return rec(recordBoundSheet, start, start>>16, 0, "\x01"+flags+"S") }
	start := len(bof) + len(globals) + sheets*len(sheet(0)) + len(eof)
	header := slices.Concat(rec(recordLabel, 0, 0, 0, 1, flags+"a"), rec(recordLabel, 0, 1, 0, 1, flags+"b"))
	return slices.Concat(bof, globals, slices.Repeat(sheet(start), sheets), eof, bof, header, cells, eof)
}

// Where compound puts its table of sectors, and the size of its stream.
const (
	tableAt = 512
	sizeAt  = 1024 + 128 + 120
)

// compound returns a compound file with one stream, of less than 63 KiB.
func compound(name string, stream []byte) []byte {
	const end, free = int32(-2), int32(-1)
	stream = append(stream, make([]byte, max(4096-len(stream), 512-len(stream)%512))...)
	entry := func(name string, kind byte, child, start int32, size int) []byte {
		wide := strings.Join(strings.Split(name, ""), "\x00")
		return pack(wide, make([]byte, 64-len(wide)), 2*len(name)+2, kind, byte(1), free, free, child, make([]byte, 36), start, size, make([]byte, 6))
	}
	table := slices.Repeat([]int32{free}, 128)
	table[0], table[1] = -3, end
	for sector := int32(2); int(sector)-2 < len(stream)/512; sector++ {
		table[sector] = sector + 1
	}
	table[1+len(stream)/512] = end
	return pack(compoundFile+"\xa1\xb1\x1a\xe1", make([]byte, 16), 0x3e, 3, 0xfffe, 9, 6, make([]byte, 10), []int32{1, 1, 0, 4096, end, 0, end, 0, 0}, slices.Repeat([]int32{free}, 108),
		table, entry("Root Entry", 5, 1, end, 0), entry(name, 2, free, 2, len(stream)), make([]byte, 256), stream)
}

func TestXLS(t *testing.T) {
	const broken = "The workbook is damaged or cut short."
	book := func(globals []byte, cells ...[]byte) []byte {
		return compound("Workbook", biff(0x600, 1, globals, slices.Concat(cells...)))
	}
	patched := func(at int, with ...any) []byte {
		data := book(nil, slices.Repeat(rec(recordNumber, 1, 0, 0, 1.0), 200))
		copy(data[at:], pack(with...))
		return data
	}
	shared := func(row, column, n int) []byte { return rec(recordLabelSST, row, column, 0, n, 0) }
	var manyCells []byte
	for i := range 2300 {
		manyCells = append(manyCells, shared(1+i, 0, 0)...)
	}
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"a string that goes on in wide characters": {book(slices.Concat(rec(recordSST, 2, 0, 2, 0, 4, "\x08", 1, "10k"), rec(recordContinue, "\x01", 0x3a9, "ru"), rec(recordContinue, "ns", 1, "\x00x")),
			shared(1, 0, 0), shared(1, 1, 1)), "2 10kΩ|x"},
		"short numbers":   {book(nil, rec(recordMulRK, 1, 0, 0, int32(-5<<2|2), 0, int32(1234<<2|3), 0, int32(0x3ff80000), 2)), "2 -5|12.34|1.5"},
		"out of order":    {book(nil, rec(recordNumber, 2, 0, 0, 1.0), rec(recordNumber, 1, 0, 0, 2.0), rec(recordNumber, 2, 0, 0, 3.0)), "2 2\n3 3"},
		"a chart":         {book(nil, rec(recordBOF, 0x600, 0x20), rec(recordNumber, 1, 0, 0, 9.0), rec(recordEOF), rec(recordNumber, 2, 0, 0, 1.0)), "3 1"},
		"dates from 1904": {book(slices.Concat(rec(recordDate1904, 1), rec(recordXF, 0, 14)), rec(recordNumber, 1, 0, 0, 45087.0)), "2 2027-06-11"},
		"Excel 95":        {compound("Book", biff(0x500, 1, rec(recordCodePage, 1251), rec(recordLabel, 1, 0, 0, 4, "\xc1\xee\xeb\xf2"))), "2 Болт"},
		"a password":      {book(rec(recordFilePass, 1)), "The file is a workbook with a password."},
		"an XLSX locked":  {compound("EncryptedPackage", nil), "The file is a workbook with a password."},
		"slides":          {compound("PowerPoint Document", nil), "The file is an old Office document, but not a workbook."},

		"huge dimensions, and one cell": {book(nil, rec(0x200, int32(0), int32(-1), 0, 0xffff), rec(recordNumber, 0xffff, 1, 0, 1.0)), "65536 |1"},
		"a column past the last":        {book(nil, rec(recordNumber, 1, 0xffff, 0, 1.0)), broken},
		"billions of strings declared":  {book(rec(recordSST, int32(-1), int32(-1), 1, "\x00x"), shared(1, 0, 1)), broken},
		"a long string in many cells":   {book(rec(recordSST, 1, 0, 1, 0, 30000, "\x00", strings.Repeat("x", 30000)), manyCells), "The workbook is past the limit of 64 MiB of cells."},
		"sheets that share their cells": {compound("Workbook", biff(0x600, 200, nil, slices.Repeat(rec(recordNumber, 1, 0, 0, 1.0), 300))), broken},
		"too many sheets":               {compound("Workbook", biff(0x600, 300, nil, nil)), "The workbook is past the limit of 256 sheets."},
		"a loop of sectors":             {patched(tableAt+4*3, int32(2)), broken},
		"a loop in the directory":       {patched(tableAt+4, int32(1)), broken},
		"a stream of 2 GiB":             {patched(sizeAt, int32(1<<31-1)), broken},
	} {
		if got := rowsOf(t, c.data); got != c.want {
			t.Errorf("%s: got %.200q, want %q", name, got, c.want)
		}
	}
}

func FuzzXLS(f *testing.F) {
	f.Add(fixture(f, "cells.xls"))
	f.Add(compound("Book", biff(0x500, 1, rec(recordCodePage, 932), rec(recordMulRK, 1, 0, 0, int32(6), 0))))
	f.Fuzz(func(t *testing.T, data []byte) {
		out := &sheetWriter{bytesLeft: 1 << 20}
		checkSheets(t, out, readXLS(data, out))
	})
}

func TestNoDamagedByteMakesTheXLSReaderPanic(t *testing.T) {
	data := compound("Workbook", biff(0x600, 1, slices.Concat(rec(recordSST, 1, 0, 1, 0, 2, "\x0c", 1, 1, 0, "a"), rec(recordContinue, "\x01b\x00runsx"), rec(recordXF, 0, 0)),
		slices.Concat(rec(recordLabelSST, 1, 0, 0, 0, 0), rec(recordMulRK, 2, 0, 0, int32(6), 0), rec(recordFormula, 3, 0, 0, int64(-1<<48)), rec(recordString, 1, "\x00x"), rec(recordMergeCells, 1, 1, 2, 0, 0))))
	if got := rowsOf(t, data); got != "2 ab\n3 1\n4 x" {
		t.Fatalf("the sound file gave %q", got)
	}
	for at := range 1536 + 256 { // The rest is padding.
		for _, with := range []byte{0, 1, 0x7f, 0xff} {
			damaged := slices.Clone(data)
			damaged[at] = with
			out := &sheetWriter{bytesLeft: 1 << 20}
			checkSheets(t, out, readXLS(damaged, out))
		}
	}
}
