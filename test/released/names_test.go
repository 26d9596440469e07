package released_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"strings"
	"testing"
)

// goFacts lists the exported names of every package that another module can import, with their types.
func goFacts(t *testing.T, root string) (facts []string) {
	t.Helper()
	const eachFile = `{{if ne .Name "main"}}{{range .GoFiles}}{{$.ImportPath}} {{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-C", root, "-find", "-f", eachFile, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		pkg, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.Contains(pkg, "/internal") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		_, pkg, _ = strings.Cut(pkg, "/rehearsal/")
		for _, name := range declared(file) {
			facts = append(facts, pkg+": "+name)
		}
	}
	return facts
}

func declared(file *ast.File) (names []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			names = append(names, "func "+typesOf(node.Recv)+node.Name.Name+typesOf(node.Type.Params)+typesOf(node.Type.Results))
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		case *ast.TypeSpec:
			names = append(names, "type "+node.Name.Name)
			if record, ok := node.Type.(*ast.StructType); ok {
				for _, field := range record.Fields.List {
					for _, name := range field.Names {
						names = append(names, node.Name.Name+"."+name.Name+" "+types.ExprString(field.Type))
					}
				}
			}
		default:
			return true
		}
		return false
	})
	return names
}

// typesOf writes a list of parameters without their names, which callers do not depend on.
func typesOf(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var all []string
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			all = append(all, types.ExprString(field.Type))
		}
	}
	return "(" + strings.Join(all, ", ") + ")"
}
