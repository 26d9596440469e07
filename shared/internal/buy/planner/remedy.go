package planner

import "github.com/rehearsal/rehearsal/shared/internal/buy/doc"

func (m *market) remedies() ([]doc.Remedy, []string) { return nil, nil }
