package agent

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// token matches a shell's word, with its quoted parts, or a run of operators.
var token = regexp.MustCompile(`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'";&|<>()])+|[;&|<>()\n]+`)

// plain matches a word that needs no expansion: an optional name=, and a path that may be quoted.
var plain = regexp.MustCompile(`^([\w-]+=)?(?:'([^']+)'|"([^"$\x60%]+)"|([^-'"$\x60*?~][^'"$\x60*?]*))$`)

var escape = regexp.MustCompile(`\\(.)`)

// interpreter matches a program whose first argument, unless it is an option, is a script.
var interpreter = regexp.MustCompile(`(?:^|[/\\])(?:python[\d.]*|node|ruby|perl|sh|bash)(?:\.exe)?["']?$`)

// Resolve prepares a command line to run in another folder: each word that
// names a file in one of the dirs becomes that file's absolute path. A program
// that cannot be found is refused by name, and so is an interpreter's script.
func Resolve(command string, dirs ...string) (string, error) {
	if command = strings.TrimSpace(command); command == "" {
		return "", refusal.Invalid("The agent's command is empty.").Then("Give one such as \"python3 agent.py\".")
	}
	if path, info := find(command, dirs); info != nil && strings.ContainsAny(command, " '&(") && !info.IsDir() {
		return quote(path), runnable(command, info)
	}
	var problem error
	// A longer line may define, write or find its program itself.
	simple := !strings.ContainsAny(command, ";&|()\n") && !strings.Contains(command, "PATH=")
	before, program, first, moved := "", "", true, false
	resolved := token.ReplaceAllStringFunc(command, func(word string) string {
		last := before
		before = word
		parts := plain.FindStringSubmatch(word)
		if moved || parts == nil || strings.ContainsAny(word[:1], ";&|<>()\n") {
			first, moved = false, moved || last == "cd"
			return word
		}
		moved = last == "cd" // After that, paths are the shell's to find.
		if runtime.GOOS != "windows" {
			parts[4] = escape.ReplaceAllString(parts[4], "$1")
		}
		prefix, name := parts[1], parts[2]+parts[3]+parts[4]
		isProgram := first && prefix == ""
		isScript := last == program && interpreter.MatchString(program) && prefix == ""
		if first = first && !isProgram; isProgram {
			program = word
		}
		path, info := find(name, dirs)
		explicit := strings.ContainsAny(name, "/"+string(filepath.Separator))
		switch {
		case strings.HasSuffix(last, ">"): // What it writes belongs in its working folder.
			return word
		case simple && info == nil && (isScript || isProgram && !explicit && !shellKnows(name)):
			problem = missing(name)
		case isProgram && !explicit && (info == nil || info.IsDir() || onPath(name)):
			return word
		case isProgram && info == nil && !onPath(name):
			problem = missing(name)
		case isProgram && info != nil:
			problem = runnable(name, info)
		}
		if info == nil || info.IsDir() && !explicit && !isScript && last != "cd" {
			return word
		}
		return prefix + quote(path)
	})
	return resolved, problem
}

func missing(name string) error {
	return refusal.Invalid("There is no agent %s.", name).Then("Check the path.")
}

func find(name string, dirs []string) (string, os.FileInfo) {
	for _, dir := range dirs {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(dir, name)
		}
		if info, err := os.Stat(path); err == nil {
			return path, info
		}
	}
	return "", nil
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func runnable(name string, info os.FileInfo) error {
	if info.IsDir() || runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
		return refusal.Invalid("The agent %s cannot be run.", name).Then("Make it executable with chmod +x, or put its interpreter before it.")
	}
	return nil
}
