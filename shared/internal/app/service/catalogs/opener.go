package catalogs

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// An Opener opens the catalogs and lists that one request names. It remembers what it read, so that a decision can check that
// nothing has changed since.
type Opener struct {
	*Service
	who auth.Principal
	req RequestFile

	recalling sync.Once
	memory    columns.Memory
	recallErr error

	mu     sync.Mutex
	guards []store.Check
	files  map[string]canon.Hash // by path
}

// Opener returns an Opener for the files that a request names.
func (s *Service) Opener(who auth.Principal, req RequestFile) *Opener {
	return &Opener{Service: s, who: who, req: req, files: map[string]canon.Hash{}}
}

// Open returns the file that a ref names, with the organisation's remembered layouts.
func (o *Opener) Open(ctx context.Context, ref intake.Ref) (intake.File, error) {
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

func (o *Opener) find(ctx context.Context, ref intake.Ref) (intake.File, error) {
	if a, ok := o.req.Attached(ref); ok && a.Catalog == "" {
		return intake.File{Note: doc.CatalogNote{Kind: doc.FromUpload}, Data: a.Data}, nil
	}
	switch {
	case ref.URL != "" && o.fetch != nil:
		return o.fetch(ctx, ref, o.req.Dir != "")
	case ref.URL != "":
		return intake.File{}, refusal.New(refusal.InvalidInput, "This server reads no catalog from an address.").Then("Save it as a file, and name that.")
	case ref.File != "" && o.req.Example != "":
		data, err := example.Read(o.req.Example, ref.File)
		return intake.File{Note: doc.CatalogNote{Name: ref.File, Kind: doc.FromExample}, Label: ref.File, Data: data}, err
	case ref.File != "" && o.req.Dir != "":
		return o.file(ref.File)
	}
	revision, data, err := o.CatalogFile(ctx, o.who, cmp.Or(ref.Stored, ref.File), 0)
	if err != nil {
		return intake.File{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.guards = append(o.guards, store.Check{Key: catalogKey(o.who.Org, revision.Name), Test: store.HasTag, Tag: revision.tag()})
	i := slices.IndexFunc(o.req.Files, func(a Attachment) bool { return a.Catalog == cmp.Or(ref.Stored, ref.File) })
	if i < 0 {
		return revision.file(data), nil
	}
	if o.req.Files[i].IgnoreSettings {
		revision.Settings = Settings{}
	}
	// The stored name of a file from another machine is made up, so show the file's own.
	file := revision.file(data)
	file.Note.Name, file.Defaults.FirstName = o.req.Files[i].name(), ""
	return file, nil
}

func (o *Opener) file(name string) (intake.File, error) {
	path, label := o.req.Locate(name)
	file, err := readLocal(path, label)
	if err != nil {
		return intake.File{}, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.files[path] = canon.Sum(file.Data)
	return file, nil
}

// FilesUnchanged reports whether the local files that were opened still hold the same bytes.
func (o *Opener) FilesUnchanged() bool {
	for path, hash := range o.files {
		if data, _, err := ReadFile(path, path); err != nil || canon.Sum(data) != hash {
			return false // The comparison that follows says what became of the file.
		}
	}
	return true
}

// Guards returns checks that fail if a stored catalog that was opened has changed since.
func (o *Opener) Guards() []store.Check { return o.guards }

// HashOf returns today's hash of a file or a stored catalog. For any other catalog it returns the frozen one.
func (o *Opener) HashOf(ctx context.Context, ref intake.Ref, frozen doc.CatalogNote) (canon.Hash, error) {
	attachment, attached := o.req.Attached(ref)
	switch {
	case frozen.Kind == doc.FromFile:
		file, err := o.file(ref.File)
		return canon.Sum(file.Data), err
	case frozen.Kind == doc.FromUpload && (!attached || attachment.Catalog != ""):
		revision, err := o.Catalog(ctx, o.who, cmp.Or(attachment.Catalog, ref.Stored, ref.File), 0)
		return revision.Hash, err
	}
	return frozen.Hash, nil
}

// Keep returns a ref that names a catalog by its address or stored name, and so works from any machine. A local file or an
// example's is stored for that, and then the note may say so.
func (o *Opener) Keep(ctx context.Context, ref intake.Ref) (_ intake.Ref, note string, err error) {
	if ref.URL != "" {
		return ref, "", nil
	}
	file, err := o.Open(ctx, ref)
	if err != nil {
		return ref, "", err
	}
	if ref.File == "" || o.req.Dir == "" && o.req.Example == "" {
		ref.File, ref.Stored = "", cmp.Or(ref.Stored, ref.File)
		return ref, "", nil
	}
	ending := path.Ext(file.Note.Name)
	stem := strings.TrimSuffix(file.Note.Name, ending)
	// The copy takes the file's name, unless that is another catalog's, or the same file's with other settings.
	name, hash := file.Note.Name, canon.Sum(file.Data)
	settings := SettingsOf(ref)
	if taken, err := o.Catalog(ctx, o.who, name, 0); err == nil && (taken.Hash != hash || taken.Settings != settings || taken.firstName() != name) {
		name = fmt.Sprintf("%s (%.6s)%s", stem, hash, ending)
	}
	// Whatever the copy is called, rows that name no supplier keep the one that the file's name gave them.
	if ref.Supplier == "" && name != file.Note.Name {
		ref.Supplier, settings.Supplier = stem, stem
	}
	ref.File, ref.Stored = "", name
	if kept, err := o.Catalog(ctx, o.who, name, 0); err == nil && kept.Hash == hash && kept.Settings == settings {
		return ref, "", nil
	}
	_, err = o.PutCatalog(ctx, o.who, name, file.Data, settings)
	if o.req.Example == "" {
		note = file.Note.Name + " was a file on this machine. The form uses a copy of it as it is today."
	}
	return ref, note, err
}

// Input returns a request as package intake takes it, with the organisation's catalogs and matches.
func (s *Service) Input(who auth.Principal, req RequestFile, now time.Time, timezone string) intake.Input {
	return intake.Input{Name: req.Name, Data: req.Request, Now: now, Timezone: timezone, Open: req.withFiles(s.Opener(who, req).Open), Recall: s.recall(who)}
}
