package internal_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

// verifierMayUse lists every function of ours that the verifier uses from another package. They read, look up, compare and
// format. Add none that works out a price, a quantity or a date: a mistake in it would then be made twice, and go unnoticed.
// Offer.Most is the one exception: the judge of an episode takes from it the largest quantity that has a use.
var verifierMayUse = strings.Fields(`
	buy/doc.Cause.Equal buy/doc.Disruption.Say buy/doc.Entry.Equal buy/doc.Goods buy/doc.Grid.At buy/doc.Grid.Len
	buy/doc.Mishap.InTransit buy/doc.Offer.Most buy/doc.Offer.Serves buy/doc.Plan.All buy/doc.Plan.Index buy/doc.Plan.Order
	buy/doc.Reply.Equal buy/doc.Sentence buy/doc.Snapshot.CheckDisruption buy/doc.Snapshot.Item buy/doc.Snapshot.Say
	buy/doc.Snapshot.Version buy/doc.Snapshot.Zone buy/doc.Source.Supplier buy/doc.Supplier.Offer core/calendar.Instant.Add
	core/calendar.InstantOf core/calendar.Span core/calendar.Week.Has core/calendar.Zone.Time core/canon.Decode core/canon.Sum
	core/journal.Reader.Next core/journal.Reader.Reset core/journal.Split core/journal.Writer.Append core/journal.Writer.Reset
	core/journal.chain.First core/journal.chain.Head core/money.Currency.Format core/words.Count core/words.List core/words.Several
	core/words.SeveralOf
`)

func TestTheVerifierDoesItsOwnArithmetic(t *testing.T) {
	files, uses := typeCheck(t, "./buy/verify")
	used := map[string]bool{}
	for at, object := range uses {
		_, isFunc := object.Type().Underlying().(*types.Signature)
		_, isType := object.(*types.TypeName)
		if !isFunc || isType || object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), module) {
			continue
		}
		name := object.Pkg().Path() + "." + object.Name()
		if f, ok := object.(*types.Func); ok {
			name = f.FullName()
		}
		name = strings.NewReplacer("(", "", ")", "", "*", "").Replace(short(name))
		used[name] = true
		if !slices.Contains(verifierMayUse, name) {
			t.Errorf("%s uses %s, which is not in verifierMayUse", files.Position(at.Pos()), name)
		}
	}
	for _, name := range verifierMayUse {
		if !used[name] {
			t.Errorf("%s is gone or no longer used; take it out of verifierMayUse", name)
		}
	}
}

// typeCheck returns what each identifier in a package refers to. The package's own objects have the path "self".
func typeCheck(t *testing.T, dir string) (*token.FileSet, map[*ast.Ident]types.Object) {
	exports := map[string]string{}
	for line := range strings.Lines(goList(t, "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", dir)) {
		pkg, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[pkg] = path
	}
	files := token.NewFileSet()
	var parsed []*ast.File
	for name := range strings.FieldsSeq(goList(t, "-f", `{{join .GoFiles " "}}`, dir)) {
		file, err := parser.ParseFile(files, dir+"/"+name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, file)
	}
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(pkg string) (io.ReadCloser, error) { return os.Open(exports[pkg]) })}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	if _, err := config.Check("self", files, parsed, info); err != nil {
		t.Fatal(err)
	}
	return files, info.Uses
}
