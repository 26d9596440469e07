package buy_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
)

func TestARepeatIsWarnedOfFromItsRehearsalOn(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	first := o.accepted(o.opens())
	o.Gives(0, "apply", first)
	warning := "warning: Run " + first + " has already bought these items"
	o.Sees(o.Gives(0, "run", o.Path("r.yaml")), warning)
	second := o.Costs(5000_00, "again", first)
	o.Sees(o.Gives(0, "accept", second, o.standingOf(second).Plan), warning, "--buy-again")
}

func TestTypedTotalsAreCalledPlanned(t *testing.T) {
	t.Parallel()
	o := newOffice(t, officeRequest, officeOffers)
	run := o.accepted(o.opens())
	page, _, _ := strings.Cut(o.Gives(0, "brief", run, "--format", "html"), "<script")
	read := page + o.Gives(0, "runs") + o.Gives(0, "orders", run)
	if o.Sees(read, "as planned", "Planned"); strings.Contains(strings.ToLower(strings.ReplaceAll(read, "as-quoted", "")), "quoted") {
		t.Error(read)
	}
}

func TestAShopThatWasFoundIsNotBlamedOnItsAddress(t *testing.T) {
	t.Parallel()
	for play, want := range map[string]string{"api-key": deploy.EnvUCPCredentials, "unknown-release": "update Rehearsal"} {
		l := clitest.New(t)
		request := l.SaveIn(t.TempDir(), "r.yaml", flowerRequest+"suppliers: {F: {ucp: '"+florist(l, "--play", play)+"/F'}}\n")
		said := l.Expect(2, "", "run", request) + l.Stderr
		if lacksNone(t, said, want); strings.Contains(said, "Check its address") {
			t.Error(said)
		}
	}
}

func TestACatalogThatLooksLikeAHostIsToldOfItsScheme(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	for name, hinted := range map[string]bool{"127.0.0.1:3981": true, "shop.example": true, "shop.example/F": true, "gone.csv": false, "old/gone.xlsx": false} {
		s.Save("r.yaml", flowerRequest+"catalogs: ['"+name+"']\n")
		said := s.Gives(2, "run", s.Path("r.yaml"))
		if s.Sees(said, "There is no file"); strings.Contains(said, "https://") != hinted {
			t.Error(said)
		}
	}
}
