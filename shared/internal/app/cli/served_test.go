package cli

import (
	"os"
	"testing"
)

func TestARequestsColumnsJoinThoseThatAServerRemembers(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.run(exitYes, "remembered", "columns", l.write(dir, "shop.csv", cartons), "--column", "Gbd=pack")
	l.run(exitYes, "$5.00", "run", l.write(dir, "r.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {Farbe: ignore}}]\n"))
	l.run(exitYes, `"Farbe" as ignore, "Gbd" as pack`, "columns")
}

func TestAgainSendsAServerTodaysList(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.write(dir, "offers.csv", monthlyOffers)
	list := l.write(dir, "list.txt", "10 paper\n5 pens\n")
	first, _ := l.rehearse("run", l.write(dir, "r.yaml", monthly))
	l.write(dir, "list.txt", "12 paper\n5 pens\n")
	second, _ := l.rehearse("again", first)
	l.run(exitYes, "The quantity went from 10 to 12.", "compare", second)

	fixed, _ := l.rehearse("again", second, "--quantity", "pens=6")
	if err := os.Remove(list); err != nil {
		t.Fatal(err)
	}
	l.run(exitYes, "It still costs $90.20", "again", fixed)
	l.run(exitUsage, "There is no file", "again", second)
}
