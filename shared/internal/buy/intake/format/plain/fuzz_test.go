package plain

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

// FuzzAnswers reads a table with any answers, each byte of which picks the meaning of one column.
func FuzzAnswers(f *testing.F) {
	f.Add("item,Qty,Unit Price,Extended Price,Backorder / nut,5,2,10,1 / pin,3,0.5,9,", []byte{})
	f.Add("a,b,c,d,e,f / nut,0.5,24,13,10%,5\\5 / pin,$1,box of 6,,no,1", []byte{1, 5, 4, 3, 25, 30})
	f.Add("mpn,Packaging,moq,Qty 1,Price 1,10+,VAT,UOM / X,Reel,100,5,1.00,0.8,19,EA", []byte{})
	f.Fuzz(checkSound)
}

func TestAnyMixOfColumnsIsReadSoundly(t *testing.T) {
	titles := strings.Split(strings.Join(headings[:shipping], ",")+",Price 1,Price 10,Qty 1,10+,Mouser No,Total,VAT,Min Order,Kolli,Price/100,Colour,", ",")
	cells := []string{"", "0", "1", "2", "5", "10", "12", "100", "0.5", "2.40", "24", "$5", "20%", "yes", "no", "EA", "box of 12", "Reel", `5\5`, "sold out", "A-100", "999999999"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		header, picks := []string{"item", "price"}, []byte{255, 255}
		for range random.IntN(7) {
			header, picks = append(header, titles[random.IntN(len(titles))]), append(picks, byte(random.IntN(150)))
		}
		rows := strings.Join(header, ",")
		for range 1 + random.IntN(3) {
			rows += " / nut," + cells[2+random.IntN(10)]
			for range header[2:] {
				rows += "," + cells[random.IntN(len(cells))]
			}
		}
		checkSound(t, rows, picks)
	}
}

func checkSound(t *testing.T, rows string, picks []byte) {
	meanings := columns.Catalog.Meanings()
	said := columns.Answers{}
	for i, pick := range picks[:min(len(picks), 12)] {
		if int(pick) < len(meanings) {
			said[fmt.Sprint("column ", i+1)] = meanings[pick].Name
		}
	}
	in, c, err := readCSV(rows, said)
	if in.Reading != nil {
		last := -1
		for _, q := range in.Reading.Questions {
			if q.Column <= last || q.Column >= len(in.Reading.Header) || q.Why == "" || !columns.Catalog.Knows(q.Choices[0]) {
				t.Fatalf("a question is out of order or incomplete: %+v\n%s\n%s", q, rows, said)
			}
			last = q.Column
		}
	}
	if err != nil {
		return
	}
	for _, o := range c.Offers {
		from := int64(0)
		for _, b := range o.Prices {
			if b.From <= from || b.Each == "" || o.Key == "" || o.Stock < 0 || o.Multiple < 0 {
				t.Fatalf("an offer is unsound: %+v\n%s\n%s", o, rows, said)
			}
			from = b.From
		}
	}
}
