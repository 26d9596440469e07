// Package s3 keeps evidence in an Amazon S3 bucket, and makes links to it.
//
// Whoever reads needs s3:ListBucket, without which S3 answers for a missing
// object that access is denied.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A Store is a bucket as [store.Evidence] and as [transfer.Links].
type Store struct {
	client *awss3.Client
	bucket string
}

// New returns the store in a bucket.
func New(config aws.Config, bucket string) *Store {
	return &Store{bucket: bucket, client: awss3.NewFromConfig(config, func(o *awss3.Options) {
		// Put gives its own checksum, and readers hold evidence to its hashes.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		// This is S3's answer to a conditional write that races another.
		o.Retryer = retry.AddWithErrorCodes(o.Retryer, "ConditionalRequestConflict")
	})}
}

// Open implements [store.Evidence].
func (s *Store) Open(ctx context.Context, o store.Object, r store.Range) (io.ReadCloser, error) {
	if err := errors.Join(o.Validate(), r.Validate()); err != nil {
		return nil, err
	}
	out, err := s.client.GetObject(ctx, &awss3.GetObjectInput{Bucket: &s.bucket, Key: new(o.String()), Range: rangeHeader(r)})
	switch {
	case err == nil:
		return out.Body, nil
	case code(err) == "NoSuchKey":
		return nil, fmt.Errorf("%s: %w", o, store.ErrNotFound)
	case code(err) == "InvalidRange":
		return http.NoBody, nil
	}
	return nil, fmt.Errorf("read %s: %w", o, err)
}

func rangeHeader(r store.Range) *string {
	const pastAnyEnd = 1 << 50
	offset := min(r.Offset, pastAnyEnd)
	switch {
	case r == store.Range{}:
		return nil
	case r.Length == 0 || r.Length > pastAnyEnd:
		return new(fmt.Sprintf("bytes=%d-", offset))
	}
	return new(fmt.Sprintf("bytes=%d-%d", offset, offset+r.Length-1))
}

// List implements [store.Evidence].
func (s *Store) List(ctx context.Context, dir store.Object) ([]store.Listed, error) {
	if err := dir.Validate(); err != nil {
		return nil, err
	}
	var listed []store.Listed
	pages := awss3.NewListObjectsV2Paginator(s.client, &awss3.ListObjectsV2Input{Bucket: &s.bucket, Prefix: new(dir.String() + "/")})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", dir, err)
		}
		for _, found := range page.Contents {
			o := dir
			o.Name += strings.TrimPrefix(aws.ToString(found.Key), dir.String())
			listed = append(listed, store.Listed{Object: o, Size: aws.ToInt64(found.Size)})
		}
	}
	return listed, nil
}

func code(err error) string {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		return answer.ErrorCode()
	}
	return ""
}
