package service

import (
	"context"
	"io"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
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
	if err := s.allow(who, policy.Read); err != nil {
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
	case countSet(in.Text != "", len(in.File) > 0, in.Upload != "", in.Stored != "") != 1:
		return file, refusal.New(refusal.InvalidInput, "A list or a table needs exactly one source.").Then("Give one of text, file, upload and stored.")
	case in.Stored != "":
		return s.opener(who, Submission{}).open(ctx, intake.Ref{Stored: in.Stored})
	case in.Upload != "":
		if file.Data, err = s.readUpload(ctx, who, in.Upload, limit); err != nil {
			return file, err
		}
	}
	return s.withLayouts(ctx, who, file)
}

// readUpload returns an upload, cut one byte past a limit so that its reader can refuse it.
func (s *Service) readUpload(ctx context.Context, who auth.Principal, id string, limit int64) ([]byte, error) {
	body, err := s.openUpload(ctx, who, id)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(io.LimitReader(body, limit+1))
}

func countSet(fields ...bool) (n int) {
	for _, set := range fields {
		if set {
			n++
		}
	}
	return n
}
