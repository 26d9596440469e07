package trial

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// A Suite is a JUnit test suite. The zero value is empty.
type Suite struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Cases    []Case `xml:"testcase"`
}

// A Case is one test of a [Suite].
type Case struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Out     string        `xml:"system-out,omitempty"`
	Err     string        `xml:"system-err,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// Add adds a case, which fails if there are any failures.
func (s *Suite) Add(c Case, failures []string) {
	if len(failures) > 0 {
		c.Failure = &junitFailure{failures[0], strings.Join(failures, "\n")}
		s.Failures++
	}
	s.Tests++
	s.Cases = append(s.Cases, c)
}

// XML returns the suite as a JUnit file.
func (s *Suite) XML() ([]byte, error) {
	s.Name = "rehearsal"
	data, err := xml.MarshalIndent(struct {
		XMLName  xml.Name `xml:"testsuites"`
		Tests    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Suite    *Suite   `xml:"testsuite"`
	}{Tests: s.Tests, Failures: s.Failures, Suite: s}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

// JUnit returns the report as JUnit XML, with a case for each episode and, if asked, one for readiness.
func (r *Report[R]) JUnit(withReadiness bool) ([]byte, error) {
	var suite Suite
	for _, result := range r.Episodes {
		s := result.Summary()
		c := Case{Name: s.Condition, Class: s.Scenario, File: s.File, Time: fmt.Sprintf("%.3f", s.Seconds), Out: s.Why, Err: s.Log}
		if s.Number > 1 {
			c.Name += fmt.Sprintf(" (trial %d)", s.Number)
		}
		if s.ID != "" {
			c.Out += "\nrehearsal episodes " + s.ID
		}
		suite.Add(c, s.Failures)
	}
	if withReadiness {
		suite.Add(Case{Name: "ready", Class: "readiness"}, r.Lacks)
	}
	return suite.XML()
}
