package service

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// FileCalled returns the file on this machine that a submission's problems call
// by a label, with its settings and the kind of table that the request takes it for.
func (sub Submission) FileCalled(label string) (_ intake.File, _ intake.Ref, _ columns.Kind, found bool) {
	r, _ := request.Read(sub.Name, sub.Request, request.Defaults{Now: time.Now(), Timezone: "UTC"}) // Its problems have been reported.
	for i, named := range append(r.Catalogs, r.Basket.Lists...) {
		path, called := sub.locate(named.File)
		if named.File == "" || sub.Dir == "" || called != label {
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

// locate returns the path of a file that the request names, and what problems call that file.
func (sub Submission) locate(name string) (path, label string) {
	if filepath.IsAbs(name) {
		return name, name
	}
	return filepath.Join(sub.Dir, name), filepath.Join(filepath.Dir(sub.Name), name)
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
