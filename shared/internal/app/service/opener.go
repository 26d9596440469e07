package service

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An opener reads the catalogs of one submission, and remembers what it saw so
// that a decision can be made to depend on that.
type opener struct {
	*Service
	who auth.Principal
	sub Submission

	recalling sync.Once
	memory    columns.Memory
	recallErr error

	mu     sync.Mutex
	guards []store.Check
	files  map[string]canon.Hash // by path
}

func (s *Service) opener(who auth.Principal, sub Submission) *opener {
	return &opener{Service: s, who: who, sub: sub, files: map[string]canon.Hash{}}
}

// open returns the file that a ref names, with what the organisation has said of its tables' columns.
func (o *opener) open(ctx context.Context, ref intake.Ref) (intake.File, error) {
	file, err := o.find(ctx, ref)
	if err != nil {
		return file, err
	}
	o.recalling.Do(func() {
		var all Layouts
		all, o.recallErr = o.layouts(ctx, o.who.Org)
		o.memory = all.Memory()
	})
	file.Defaults.Memory = o.memory
	return file, o.recallErr
}

func (o *opener) find(ctx context.Context, ref intake.Ref) (intake.File, error) {
	if a, ok := o.sub.attached(ref); ok && a.Catalog == "" {
		return intake.File{Note: doc.CatalogNote{Kind: doc.FromUpload}, Data: a.Data}, nil
	}
	switch {
	case ref.URL != "" && o.config.Fetch != nil:
		return o.config.Fetch(ctx, ref, o.sub.Dir != "")
	case ref.URL != "":
		return intake.File{}, refusal.New(refusal.InvalidInput, "This server reads no catalog from an address.").Then("Save it as a file, and name that.")
	case ref.File != "" && o.sub.Example != "":
		data, err := example.Read(o.sub.Example, ref.File)
		return intake.File{Note: doc.CatalogNote{Name: ref.File, Kind: doc.FromExample}, Label: ref.File, Data: data}, err
	case ref.File != "" && o.sub.Dir != "":
		return o.file(ref.File)
	}
	revision, data, err := o.CatalogFile(ctx, o.who, cmp.Or(ref.Stored, ref.File), 0)
	if err != nil {
		return intake.File{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.guards = append(o.guards, store.Check{Key: catalogKey(o.who.Org, revision.Name), Test: store.HasTag, Tag: revision.tag()})
	i := slices.IndexFunc(o.sub.Files, func(a Attachment) bool { return a.Catalog == cmp.Or(ref.Stored, ref.File) })
	if i < 0 {
		return revision.file(data), nil
	}
	if o.sub.Files[i].IgnoreSettings {
		revision.Settings = Settings{}
	}
	// A file from another machine is stored under a name that its owner has never seen.
	file := revision.file(data)
	file.Note.Name, file.Defaults.FirstName = o.sub.Files[i].name(), ""
	return file, nil
}

func (o *opener) file(name string) (intake.File, error) {
	path, label := o.sub.locate(name)
	file, err := readLocal(path, label)
	if err != nil {
		return intake.File{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.files[path] = canon.Sum(file.Data)
	return file, nil
}

// unchanged reports whether the files that were read still hold the same bytes.
func (o *opener) unchanged(context.Context) (bool, error) {
	for path, hash := range o.files {
		if data, _, err := ReadFile(path, path); err != nil || canon.Sum(data) != hash {
			return false, nil //nolint:nilerr // The comparison that follows says what became of the file.
		}
	}
	return true, nil
}
