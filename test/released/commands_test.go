package released_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// flagInHelp matches a flag's short name, its long name and the name of its value.
var flagInHelp = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  `)

// commandFacts lists a command, its flags and all below it, as the program's help and completion give them.
func commandFacts(t *testing.T, binary string, path ...string) []string {
	t.Helper()
	output := func(args ...string) string {
		printed, err := exec.CommandContext(t.Context(), binary, args...).Output()
		if err != nil {
			t.Fatalf("rehearsal %v: %v", args, err)
		}
		return string(printed)
	}
	name := strings.Join(append([]string{"rehearsal"}, path...), " ")
	facts := []string{name}
	_, usage, _ := strings.Cut(output(append([]string{"help"}, path...)...), "\nUsage:")
	for _, flag := range flagInHelp.FindAllStringSubmatch(usage, -1) {
		value := ""
		if flag[3] != "" {
			value = " VALUE"
		}
		facts = append(facts, name+" "+flag[2]+value)
		if flag[1] != "" {
			facts = append(facts, name+" "+flag[1]+value)
		}
	}
	if !strings.Contains(usage, "[command]") {
		return facts
	}
	for line := range strings.Lines(output(append(append([]string{"__complete"}, path...), "")...)) {
		if below, _, found := strings.Cut(line, "\t"); found {
			facts = append(facts, commandFacts(t, binary, append(path[:len(path):len(path)], below)...)...)
		}
	}
	return facts
}
