package cli

import (
	"strings"
	"testing"
)

func TestALinkLeadsToThePortThatIsServed(t *testing.T) {
	a := &app{data: t.TempDir()}
	leadsTo := func(want string) {
		t.Helper()
		if got := (client{dir: a.data}).pageOf("r1"); !strings.HasPrefix(got, "http://"+want+"/runs/r1") {
			t.Errorf("got %s, want a link to %s", got, want)
		}
	}
	for listening, want := range map[string]string{"127.0.0.1:9123": "127.0.0.1:9123", "[::]:9124": "127.0.0.1:9124"} {
		forget, err := a.noteAddress(listening)
		if err != nil {
			t.Fatal(err)
		}
		leadsTo(want)
		forget()
		leadsTo(defaultAddress)
	}
}
