// These tests link AWS's SDK. Leaving them out of race builds lets the package's other tests keep the race detector.
//go:build !race

package home_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	minidyn "github.com/truora/minidyn/server"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/s3"
	"github.com/rehearsal/rehearsal/test/aws/awstest"
)

// Each aws-N.zip is a DynamoDB table and an S3 bucket that hold what fill stores.
func TestStoredTablesStillOpen(t *testing.T) {
	forEachStored(t, "aws", func(t *testing.T, zipped []byte) {
		a := newAccount(t)
		a.restore(unzip(zipped))
		opensWhole(t, openStored(t, t.TempDir(), a.use))
	})
}

// Today's table is written only when it is to be kept, since the stored ones already cover reading and carrying on.
func TestKeepTodaysTable(t *testing.T) {
	if !strings.HasPrefix(*keepAs, "aws-") {
		t.Skip("-keep-as aws-N writes today's table")
	}
	a := newAccount(t)
	fill(t, a.use)
	zipped := a.export()
	opensWhole(t, openStored(t, t.TempDir(), a.use))
	keep(t, zipped)
}

// An account is an in-process table and bucket. It exports and restores them without
// packages dynamo and s3, so that a change to their layouts cannot go unnoticed:
//
//	table.json  the items, as DynamoDB's Scan returns them
//	bucket/KEY  the objects
type account struct {
	t      *testing.T
	table  http.Handler
	bucket *s3mem.Backend
}

const tableName, bucketName = "records", "evidence"

func newAccount(t *testing.T) *account {
	a := &account{t: t, table: minidyn.NewServer(), bucket: s3mem.New()}
	buytest.Must(0, a.bucket.CreateBucket(bucketName))
	a.call("CreateTable", `"BillingMode": "PAY_PER_REQUEST",
		"KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
		"AttributeDefinitions": [{"AttributeName": "pk", "AttributeType": "S"}, {"AttributeName": "sk", "AttributeType": "S"}]`)
	return a
}

// use gives a service the stores that it has on AWS.
func (a *account) use(c *service.Config) {
	c.Records = dynamo.New(awstest.Serve(a.t, a.table).Config, tableName, c.Now)
	c.Evidence = s3.New(awstest.Serve(a.t, gofakes3.New(a.bucket).Server()).Config, bucketName)
}

// call performs a DynamoDB action on the table, with some more members in its JSON input.
func (a *account) call(action, members string) []byte {
	request := httptest.NewRequestWithContext(a.t.Context(), http.MethodPost, "/", strings.NewReader(`{"TableName": "`+tableName+`", `+members+`}`))
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810."+action)
	reply := httptest.NewRecorder()
	if a.table.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		a.t.Fatalf("%s: %s", action, reply.Body)
	}
	return reply.Body.Bytes()
}

func (a *account) export() []byte {
	files := fstest.MapFS{"table.json": {Data: a.call("Scan", `"ConsistentRead": true`)}}
	for _, listed := range buytest.Must(a.bucket.ListBucket(bucketName, nil, gofakes3.ListBucketPage{})).Contents {
		object := buytest.Must(a.bucket.GetObject(bucketName, listed.Key, nil))
		files["bucket/"+listed.Key] = &fstest.MapFile{Data: buytest.Must(io.ReadAll(object.Contents))}
	}
	return zipOf(files)
}

func (a *account) restore(files *zip.Reader) {
	var table struct{ Items []json.RawMessage }
	buytest.Must(0, json.Unmarshal(buytest.Must(fs.ReadFile(files, "table.json")), &table))
	for _, item := range table.Items {
		a.call("PutItem", `"Item": `+string(item))
	}
	for _, file := range files.File {
		if key, ok := strings.CutPrefix(file.Name, "bucket/"); ok && !file.FileInfo().IsDir() {
			data := buytest.Must(fs.ReadFile(files, file.Name))
			buytest.Must(a.bucket.PutObject(bucketName, key, map[string]string{}, bytes.NewReader(data), int64(len(data)), nil))
		}
	}
}
