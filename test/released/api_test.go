package released_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"
)

type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Enum       []any
	Items      *schema
	Properties map[string]*schema
}

type body struct {
	Content map[string]struct{ Schema *schema }
}

type document struct {
	Paths map[string]map[string]struct {
		OperationID string
		Parameters  []struct {
			Name, In string
			Required bool
			Schema   *schema
		}
		RequestBody body
		Responses   map[string]body
	}
	Components struct{ Schemas map[string]*schema }
}

// facts lists what a schema allows. A schema that it refers to is only named.
func (s *schema) facts(of string) []string {
	if s == nil {
		return nil
	}
	facts := []string{of}
	if s.Ref != "" {
		facts = append(facts, of+" is "+path.Base(s.Ref))
	}
	if s.Type != nil {
		facts = append(facts, fmt.Sprintf("%s is %v", of, s.Type))
	}
	for _, value := range s.Enum {
		facts = append(facts, fmt.Sprintf("%s may be %q", of, value))
	}
	for name, field := range s.Properties {
		facts = append(facts, field.facts(of+"."+name)...)
	}
	facts = append(facts, s.Items.facts(of+"[]")...)
	if len(facts) > 1 {
		return facts[1:] // The others imply the first.
	}
	return facts
}

func (b body) facts(of string) (facts []string) {
	for media, content := range b.Content {
		facts = append(facts, content.Schema.facts(of+" "+media)...)
	}
	return facts
}

// apiFacts lists the routes, parameters, replies and fields in the OpenAPI document that the program serves.
func apiFacts(t *testing.T, binary string) (facts []string) {
	t.Helper()
	served := servedDocument(t, binary)
	for route, operations := range served.Paths {
		for method, operation := range operations {
			name := strings.ToUpper(method) + " " + route
			facts = append(facts, name+" is "+operation.OperationID)
			for _, p := range operation.Parameters {
				facts = append(facts, p.Schema.facts(name+" "+p.In+" "+p.Name)...)
				if !p.Required {
					facts = append(facts, name+" "+p.In+" "+p.Name+" is optional")
				}
			}
			facts = append(facts, operation.RequestBody.facts(name+" takes")...)
			for status, reply := range operation.Responses {
				facts = append(facts, reply.facts(name+" "+status)...)
			}
		}
	}
	for name, s := range served.Components.Schemas {
		facts = append(facts, s.facts(name)...)
	}
	return facts
}

func servedDocument(t *testing.T, binary string) (served document) {
	t.Helper()
	server := exec.CommandContext(t.Context(), binary, "serve", "--addr", "127.0.0.1:0", "--data", t.TempDir())
	said, err := server.StdoutPipe()
	server.Stderr = server.Stdout
	if err != nil || server.Start() != nil {
		t.Fatalf("The server did not start: %v", err)
	}
	defer server.Wait()
	defer server.Process.Kill()
	address, lines := "", bufio.NewScanner(said)
	for address == "" && lines.Scan() {
		address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+"/api/openapi.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if err := json.NewDecoder(reply.Body).Decode(&served); err != nil {
		t.Fatal(err)
	}
	return served
}
