package s3

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"os"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Put implements [store.Evidence]. An object may have 5 GB, the most for one request.
func (s *Store) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if err := o.Validate(); err != nil {
		return err
	}
	var held spool
	defer held.discard()
	hash := sha256.New()
	out := bufio.NewWriterSize(io.MultiWriter(&held, hash), 64<<10)
	if err := write(out); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return fmt.Errorf("store %s: %w", o, err)
	}
	sum := hash.Sum(nil)
	_, err := s.client.PutObject(ctx, &awss3.PutObjectInput{
		Bucket: &s.bucket, Key: new(o.String()), IfNoneMatch: new("*"),
		Body: held.reader(), ContentLength: &held.size, ChecksumSHA256: new(base64.StdEncoding.EncodeToString(sum)),
	})
	if code(err) == "PreconditionFailed" {
		err = s.compare(ctx, o, sum)
	}
	if err != nil {
		return fmt.Errorf("store %s: %w", o, err)
	}
	return nil
}

// compare returns [store.ErrDifferent] unless the stored object has the given SHA-256.
func (s *Store) compare(ctx context.Context, o store.Object, sum []byte) error {
	body, err := s.Open(ctx, o, store.Range{})
	if err != nil {
		return err
	}
	defer body.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, body); err != nil {
		return err
	}
	if !bytes.Equal(hash.Sum(nil), sum) {
		return store.ErrDifferent
	}
	return nil
}

// memoryBytes is above the size of a shard's journals.
const memoryBytes = 32 << 20

// A spool holds an object until it is whole, so that it can be sent with its
// size and checksum, and sent again. A large one moves to a temporary file.
type spool struct {
	memory bytes.Buffer
	file   *os.File
	size   int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.size += int64(len(p)); s.size <= memoryBytes {
		return s.memory.Write(p)
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rehearsal-put-"); err != nil {
			return 0, err
		}
		if _, err := s.memory.WriteTo(s.file); err != nil {
			return 0, err
		}
		s.memory = bytes.Buffer{}
	}
	return s.file.Write(p)
}

func (s *spool) reader() io.ReadSeeker {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return bytes.NewReader(s.memory.Bytes())
}

func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
