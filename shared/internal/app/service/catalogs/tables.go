package catalogs

import (
	"cmp"
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A ListInput is a shopping list to read. Exactly one field is set.
type ListInput struct {
	Text   string `json:"text,omitzero" doc:"Pasted lines or a table"`
	File   []byte `json:"file,omitzero" doc:"A file's bytes, in base64"`
	Upload string `json:"upload,omitzero" doc:"The id of an upload"`
	Stored string `json:"stored,omitzero" doc:"The name of a stored file"`
}

// ReadList returns the items of a shopping list, and the lines that gave none.
func (s *Service) ReadList(ctx context.Context, who auth.Principal, in ListInput) (*list.ShoppingList, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return nil, err
	}
	file, err := s.openInput(ctx, who, in, "list", list.MaxBytes)
	if err != nil {
		return nil, err
	}
	l, err := intake.ReadList(file)
	if err != nil {
		return nil, err
	}
	return l.Summed(), nil
}

// openInput returns the file that an input holds or names. Unless it is a stored one, label is what problems call it.
func (s *Service) openInput(ctx context.Context, who auth.Principal, in ListInput, label string, limit int64) (file intake.File, err error) {
	file = intake.File{Label: label, Data: append([]byte(in.Text), in.File...)}
	switch {
	case !base.ExactlyOne(in.Text != "", len(in.File) > 0, in.Upload != "", in.Stored != ""):
		return file, refusal.New(refusal.InvalidInput, "A list or a table needs exactly one source.").Then("Give one of text, file, upload and stored.")
	case in.Stored != "":
		return s.Opener(who, RequestFile{}).Open(ctx, intake.Ref{Stored: in.Stored})
	case in.Upload != "":
		if file.Data, err = s.uploads.ReadUpload(ctx, who, in.Upload, limit); err != nil {
			return file, err
		}
	}
	return s.withLayouts(ctx, who, file)
}

// A TableInput is a file to preview, and the answers to try on it.
type TableInput struct {
	ListInput
	URL      string          `json:"url,omitzero" maxLength:"8192" doc:"The address of a catalog, in place of a file"`
	Name     string          `json:"name,omitzero" maxLength:"300" doc:"The file's name"`
	Kind     columns.Kind    `json:"kind,omitzero" enum:"catalog,list" doc:"What the file seems to be, if absent"`
	Columns  columns.Answers `json:"columns,omitempty" maxProperties:"300" doc:"Meanings by column key, which beat those that are remembered"`
	Settings Settings        `json:"settings,omitzero"`
}

// PreviewTable shows how a file's columns would be read. It stores nothing.
func (s *Service) PreviewTable(ctx context.Context, who auth.Principal, in TableInput) (*view.TablePreview, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return nil, err
	}
	file, err := s.openTable(ctx, who, in)
	if err != nil {
		return nil, err
	}
	ref := in.Settings.Ref()
	ref.Columns = in.Columns
	return Preview(file, ref, in.Kind)
}

func (s *Service) openTable(ctx context.Context, who auth.Principal, in TableInput) (intake.File, error) {
	if in.URL == "" {
		return s.openInput(ctx, who, in.ListInput, cmp.Or(in.Name, "table"), intake.MaxFileBytes)
	}
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return intake.File{}, err
	}
	ref, err := CatalogChoice{Stored: in.Stored, URL: in.URL, Settings: in.Settings}.ref()
	if err != nil {
		return intake.File{}, err
	}
	return s.Opener(who, RequestFile{}).Open(ctx, ref)
}

// Preview shows how a file's columns are read with a ref's settings, as a kind of table or as what it seems to be.
func Preview(file intake.File, ref intake.Ref, kind columns.Kind) (*view.TablePreview, error) {
	if err := checkAnswers(ref.Columns, kind); err != nil {
		return nil, err
	}
	examined, err := intake.Examine(file, ref, kind)
	if err != nil {
		return nil, err
	}
	v := view.OfTable(text.Clean(cmp.Or(file.Note.Name, file.Label)), examined.Kind, examined.Reading)
	v.Count, v.Problems = examined.Count, examined.Problems
	return v, nil
}

// checkAnswers refuses the meanings that a kind of table does not have, or that neither has if there is no kind.
func checkAnswers(answers columns.Answers, kind columns.Kind) error {
	if kind == "" {
		return answers.Check(columns.Catalog, columns.List)
	}
	return answers.Check(kind)
}
