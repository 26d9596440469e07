package home

import (
	"os"
	"path/filepath"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// presence is a folder with a file for each purchase that a process is working on. The system
// lets go of a file when its process ends, however it ends, so a crash shows at once.
//
// It only tells people what is going on. The journal is what keeps two workers from paying twice.
type presence string

func (p presence) path(org, run string) string {
	return filepath.Join(string(p), string(canon.Sum([]byte(org+"/"+run))))
}

// Hold implements [service.Presence]. Work goes on even if the file cannot be made, as on a full disk.
func (p presence) Hold(org, run string) (release func()) {
	if os.MkdirAll(string(p), 0o700) != nil {
		return func() {}
	}
	file, err := hold(p.path(org, run))
	if err != nil {
		return func() {}
	}
	return func() { letGo(file) }
}

// Idle implements [service.Presence].
func (p presence) Idle(org, run string) bool { return unheld(p.path(org, run)) }
