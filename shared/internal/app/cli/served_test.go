package cli

import "testing"

func TestARequestsColumnsJoinThoseThatAServerRemembers(t *testing.T) {
	l, _ := loggedIn(t)
	dir := t.TempDir()
	l.run(exitYes, "remembered", "columns", l.write(dir, "shop.csv", cartons), "--column", "Gbd=pack")
	l.run(exitYes, "$5.00", "run", l.write(dir, "r.yaml", penRequest+"catalogs: [{file: shop.csv, columns: {Farbe: ignore}}]\n"))
	l.run(exitYes, `"Farbe" as ignore, "Gbd" as pack`, "columns")
}
