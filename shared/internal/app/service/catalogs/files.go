package catalogs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A RequestFile is a request's text, and what the paths in it stand for.
// A run's manifest stores it, so its keys and their order must not change.
type RequestFile struct {
	// Request is YAML or JSON, and Name is what problems call it.
	Request []byte `json:"request,omitzero"`
	Name    string `json:"name,omitzero"`
	// Dir is the absolute folder against which the paths are read. Only somebody who could
	// read the files themselves may set it. Without it, a path names a stored catalog.
	Dir string `json:"dir,omitzero"`
	// Files stand for the paths in a request that comes from another machine.
	Files []Attachment `json:"files,omitempty"`
	// Example names the built-in example whose files the paths name.
	Example string `json:"example,omitzero"`
}

// An Attachment stands for a file that a request names by its path.
type Attachment struct {
	Path string `json:"path" doc:"As the request has it"`
	// Label is what problems call the file.
	Label string `json:"label,omitzero"`
	// Catalog names the stored catalog that holds the file, which a decision reads again.
	// Without one, Data is the file: that suits a table of items, which is read once.
	Catalog string `json:"catalog,omitzero"`
	Data    []byte `json:"data,omitzero"`
	// IgnoreSettings exists because the stored settings may come from another request that names the same file.
	IgnoreSettings bool `json:"ignore_settings,omitzero" doc:"Read the catalog by what the request says of it, and not by its stored settings"`
	IfSent         bool `json:"if_sent,omitzero" doc:"Under amend.lists: pass it over if no such list was sent with the earlier run"`
}

// name returns the end of the path, whichever system it was written on.
func (a Attachment) name() string { return path.Base(strings.ReplaceAll(a.Path, `\`, "/")) }

// Attached returns the attachment that stands for the file which a ref names, if there is one.
func (req RequestFile) Attached(ref intake.Ref) (Attachment, bool) {
	i := slices.IndexFunc(req.Files, func(a Attachment) bool { return ref.File != "" && a.Path == ref.File })
	if i < 0 {
		return Attachment{}, false
	}
	return req.Files[i], true
}

// withFiles wraps open so that an attached path leads to its stored catalog or its data, under the file's own name.
func (req RequestFile) withFiles(open intake.Opener) intake.Opener {
	return func(ctx context.Context, ref intake.Ref) (file intake.File, err error) {
		a, ok := req.Attached(ref)
		switch {
		case !ok:
			return open(ctx, ref)
		case a.Catalog != "":
			file, err = open(ctx, intake.Ref{Stored: a.Catalog})
		default:
			file, err = open(ctx, ref)
		}
		file.Note.Name, file.Defaults.FirstName, file.Label = a.name(), "", cmp.Or(a.Label, a.Path)
		return file, err
	}
}

// FileCalled finds the local file that problems call by a label. It also returns the request's settings for it, and whether it is
// a catalog or a list.
func (req RequestFile) FileCalled(label string) (_ intake.File, _ intake.Ref, _ columns.Kind, found bool) {
	r, _ := request.Read(req.Name, req.Request, request.Defaults{Now: time.Now(), Timezone: "UTC"}) // Its problems have been reported.
	for i, named := range append(r.Catalogs, r.Basket.Lists...) {
		path, called := req.Locate(named.File)
		if named.File == "" || req.Dir == "" || called != label {
			continue
		}
		kind := columns.Catalog
		if i >= len(r.Catalogs) {
			kind = columns.List
		}
		file, err := readLocal(path, label)
		return file, named.Ref, kind, err == nil
	}
	return intake.File{}, intake.Ref{}, "", false
}

// Locate returns the path of a file that the request names, and what problems call that file.
func (req RequestFile) Locate(name string) (path, label string) {
	if filepath.IsAbs(name) {
		return name, name
	}
	return filepath.Join(req.Dir, name), filepath.Join(filepath.Dir(req.Name), name)
}

func readLocal(path, label string) (intake.File, error) {
	data, saved, err := ReadFile(path, label)
	return intake.File{Note: doc.CatalogNote{Name: filepath.Base(path), Kind: doc.FromFile, Dated: saved}, Label: label, Data: data}, err
}

// ReadFile reads a request or a catalog from this machine, and says when it was
// saved. Whatever stops it is a refusal that calls the file by label.
func ReadFile(path, label string) (data []byte, saved time.Time, err error) {
	tooLarge := refusal.New(refusal.LimitExceeded, "%s is larger than 64 MiB, the limit for one file.", label).
		Then("Split it, or leave out the products that are not needed.")
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		var info fs.FileInfo
		switch info, err = file.Stat(); {
		case err != nil:
		case info.IsDir():
			return nil, saved, refusal.New(refusal.InvalidInput, "%s is a folder.", label).Then("Name a file in it.")
		case info.Size() > intake.MaxFileBytes:
			return nil, saved, tooLarge
		default:
			saved = info.ModTime().UTC().Truncate(time.Second)
			data, err = io.ReadAll(io.LimitReader(file, intake.MaxFileBytes+1))
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, saved, refusal.New(refusal.InvalidInput, "There is no file %s.", label).Then("Check the path.%s", addressHint(path))
	case err != nil:
		return nil, saved, refusal.New(refusal.InvalidInput, "%s cannot be read: %v.", label, cmp.Or(errors.Unwrap(err), err)).Then("Check the file and its permissions.")
	case len(data) > intake.MaxFileBytes:
		return nil, saved, tooLarge
	}
	return data, saved, nil
}

var (
	hostName = regexp.MustCompile(`(?i)^(localhost|[\w.-]+:\d+|\d+(\.\d+){3}|([a-z\d-]+\.)+[a-z]{2,})$`)
	fileName = regexp.MustCompile(`(?i)\.(csv|tsv|txt|jsonl?|ndjson|ya?ml|xml|xls[xm]?|ods|html?|md|pdf|zip|gz)$`)
)

// addressHint returns a further sentence if the first part of a path that does not exist looks like a host.
func addressHint(path string) string {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if _, err := os.Stat(parent); err == nil {
			break
		}
	}
	if name := filepath.Base(path); !hostName.MatchString(name) || fileName.MatchString(name) {
		return ""
	}
	return " If it is a shop's address, begin it with https://, or with http:// for one on this machine."
}
