package service

import (
	"cmp"
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/view"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
)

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
	if err := s.allow(who, policy.Read); err != nil {
		return nil, err
	}
	file, err := s.openTable(ctx, who, in)
	if err != nil {
		return nil, err
	}
	ref := in.Settings.ref()
	ref.Columns = in.Columns
	return Preview(file, ref, in.Kind)
}

func (s *Service) openTable(ctx context.Context, who auth.Principal, in TableInput) (intake.File, error) {
	if in.URL == "" {
		return s.openInput(ctx, who, in.ListInput, cmp.Or(in.Name, "table"), intake.MaxFileBytes)
	}
	if err := s.allow(who, policy.Rehearse); err != nil {
		return intake.File{}, err
	}
	ref, err := CatalogChoice{Stored: in.Stored, URL: in.URL, Settings: in.Settings}.ref()
	if err != nil {
		return intake.File{}, err
	}
	return s.opener(who, Submission{}).open(ctx, ref)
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
