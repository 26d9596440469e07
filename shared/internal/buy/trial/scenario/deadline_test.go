package scenario

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
)

// The starter's order is placed on Wednesday 9 June at 18:00.
func TestANewDeadlineIsReadAsARequestsIs(t *testing.T) {
	changed := func(deadline string) (*Scenario, error) {
		return load(t, "request: request.yaml\nconditions: [{kind: request_changed, deadline: '"+deadline+"'}]", "")
	}
	for deadline, want := range map[string]string{
		"tomorrow": "2027-06-10T23:59:59-07:00", "wednesday 18:00": "2027-06-16T18:00:00-07:00", "Thursday 9am": "2027-06-10T09:00:00-07:00",
		"2027-06-12": "2027-06-12T23:59:59-07:00", "2027-06-12T10:00:00Z": "2027-06-12T03:00:00-07:00", "30h": "2027-06-11T00:00:00-07:00",
	} {
		if s, err := changed(deadline); err != nil {
			t.Errorf("%s: %v", deadline, err)
		} else if got := s.Setups[0].Stage.Change.Goal.Deadline; got != buytest.At(want) {
			t.Errorf("%s is %s, want %s", deadline, got.UTC(), want)
		}
	}
	for deadline, want := range map[string]string{
		"2027-06-01": "before the order time", "soon": "is not a date or a time", "friday 25:00": "impossible time of day",
	} {
		if _, err := changed(deadline); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "s.yaml:2") {
			t.Errorf("%s: got %v", deadline, err)
		}
	}
}
