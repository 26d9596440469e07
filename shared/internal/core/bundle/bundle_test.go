package bundle_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
)

func TestAZipOfAFolderIsReadWithinItsLimit(t *testing.T) {
	var zipped bytes.Buffer
	z := bundle.NewZip(&zipped, time.Unix(0, 0))
	for _, name := range []string{"run/marker", "run/logs/a", "run/logs/b", "run/logs/.hidden", "run/notes"} {
		if err := bundle.Put(z, bundle.File{Name: name, Data: []byte("four")}); err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	if err != nil {
		t.Fatal(err)
	}
	r := bundle.NewReader(archive, 8, "marker")
	for _, name := range []string{"marker", "logs/a"} {
		if data, err := r.Read(name); err != nil || string(data) != "four" {
			t.Errorf("%s holds %q; %v", name, data, err)
		}
	}
	if got := r.Unread(".", "logs"); !slices.Equal(got, []string{"notes", "logs/b"}) {
		t.Errorf("the unread files are %q", got)
	}
	if _, err := r.Read("absent"); !errors.Is(err, fs.ErrNotExist) || r.Has("absent") || !r.Has("logs") {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := r.Read("logs/b"); !errors.Is(err, bundle.ErrTooLarge) {
		t.Errorf("reading past the limit gives %v", err)
	}
}

func TestNoBundleAndTwoBundlesAreNotRead(t *testing.T) {
	for _, files := range []fstest.MapFS{{"other": {}}, {"a/marker": {}, "b/marker": {}}} {
		if bundle.NewReader(files, 1, "marker") != nil {
			t.Errorf("a bundle was found in %v", files)
		}
	}
}

func TestAFolderRemovesOnlyTheStaleFilesOfAnEarlierBundle(t *testing.T) {
	dir := t.TempDir()
	for _, names := range [][]string{{"logs/1.jsonl", "logs/2.jsonl", "logs/mine.txt"}, {"logs/1.jsonl", "logs/3.jsonl"}} {
		folder := &bundle.Folder{Dir: dir, Stale: []string{"logs/*.jsonl"}}
		for _, name := range names {
			if err := bundle.Put(folder, bundle.File{Name: name}); err != nil {
				t.Fatal(err)
			}
		}
		if err := folder.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := fs.Glob(os.DirFS(dir), "logs/*"); !slices.Equal(got, []string{"logs/1.jsonl", "logs/3.jsonl", "logs/mine.txt"}) {
		t.Errorf("the folder holds %q; %v", got, err)
	}
}
