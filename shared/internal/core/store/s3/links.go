package s3

import (
	"context"
	"fmt"
	"mime"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/transfer"
)

// md5OfNothing is the Content-MD5 of an empty body.
const md5OfNothing = "1B2M2Y8AsgTpgAmY7PhCfg=="

// Upload implements [transfer.Links]. The signature covers the size and the
// condition that nothing is stored yet.
func (s *Store) Upload(ctx context.Context, o store.Object, size int64) (transfer.Link, error) {
	if err := o.Validate(); err != nil {
		return transfer.Link{}, err
	}
	in := &awss3.PutObjectInput{Bucket: &s.bucket, Key: new(o.String()), IfNoneMatch: new("*"), ContentLength: &size}
	if size == 0 {
		// A length of zero is left out of a signature, which would then allow any.
		in.ContentMD5 = new(md5OfNothing)
	}
	return link(s.presigner().PresignPutObject(ctx, in))
}

// Download implements [transfer.Links].
func (s *Store) Download(ctx context.Context, o store.Object, filename string) (transfer.Link, error) {
	if err := o.Validate(); err != nil {
		return transfer.Link{}, err
	}
	return link(s.presigner().PresignGetObject(ctx, &awss3.GetObjectInput{
		Bucket: &s.bucket, Key: new(o.String()), ResponseContentType: new("application/octet-stream"),
		ResponseContentDisposition: new(mime.FormatMediaType("attachment", map[string]string{"filename": filename})),
	}))
}

func (s *Store) presigner() *awss3.PresignClient {
	return awss3.NewPresignClient(s.client, awss3.WithPresignExpires(transfer.Validity))
}

func link(signed *v4.PresignedHTTPRequest, err error) (transfer.Link, error) {
	if err != nil {
		return transfer.Link{}, fmt.Errorf("make a link: %w", err)
	}
	l := transfer.Link{Method: signed.Method, URL: signed.URL, Headers: map[string]string{}}
	for name := range signed.SignedHeader {
		// Every client sends these two by itself, and a page may not set them.
		if name != "Host" && name != "Content-Length" {
			l.Headers[name] = signed.SignedHeader.Get(name)
		}
	}
	return l, nil
}
