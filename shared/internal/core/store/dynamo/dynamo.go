// Package dynamo keeps records in an Amazon DynamoDB table. An item has:
//
//	pk       COLLECTION/ORG; an organisation has no slash, so this is unambiguous
//	sk       the ID
//	layout   1, the version of this form
//	tag      the tag
//	expires  Unix milliseconds, unless it is never; no time to live is set on it
//	value    the bytes, unless there are none
package dynamo

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

const layout = "1"

type item = map[string]types.AttributeValue

// A Store is a table as [store.Records].
type Store struct {
	client *dynamodb.Client
	table  string
	now    func() time.Time
}

// New returns the store in a table. DynamoDB's conditions cannot read a clock, so now supplies the time for expiry checks.
func New(config aws.Config, table string, now func() time.Time) *Store {
	return &Store{client: dynamodb.NewFromConfig(config), table: table, now: now}
}

// Get implements [store.Records].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Record, error) {
	if err := key.Validate(); err != nil {
		return store.Record{}, err
	}
	out, err := s.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &s.table, Key: keyOf(key), ConsistentRead: new(true)})
	if err == nil && len(out.Item) == 0 {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Record{}, fmt.Errorf("get %s: %w", key, err)
	}
	return decode(key.Org, key.Collection, out.Item)
}

// List implements [store.Records].
func (s *Store) List(ctx context.Context, q store.Query) (store.Page, error) {
	if err := q.Validate(); err != nil {
		return store.Page{}, err
	}
	in := &dynamodb.QueryInput{
		TableName: &s.table, ConsistentRead: new(true), ScanIndexForward: new(!q.Descending),
		Limit:                     new(int32(min(q.Limit, 10_000))),
		KeyConditionExpression:    new(store.PartitionKey + " = :pk"),
		ExpressionAttributeValues: item{":pk": partition(q.Org, q.Collection)},
	}
	if q.After != "" {
		beyond := " > "
		if q.Descending {
			beyond = " < "
		}
		*in.KeyConditionExpression += " AND " + store.SortKey + beyond + ":after"
		in.ExpressionAttributeValues[":after"] = text(q.After)
	}
	out, err := s.client.Query(ctx, in)
	if err != nil {
		return store.Page{}, fmt.Errorf("list %s/%s: %w", q.Org, q.Collection, err)
	}
	page := store.Page{Records: make([]store.Record, len(out.Items)), Next: textOf(out.LastEvaluatedKey[store.SortKey])}
	for i, found := range out.Items {
		if page.Records[i], err = decode(q.Org, q.Collection, found); err != nil {
			return store.Page{}, err
		}
	}
	return page, nil
}

func partition(org, collection string) types.AttributeValue { return text(collection + "/" + org) }

func keyOf(k store.Key) item {
	return item{store.PartitionKey: partition(k.Org, k.Collection), store.SortKey: text(k.ID)}
}

func encode(r store.Record) item {
	encoded := keyOf(r.Key)
	encoded["layout"], encoded["tag"] = text(layout), text(r.Tag)
	if !r.Expires.IsZero() {
		encoded["expires"] = millis(r.Expires)
	}
	if len(r.Value) > 0 {
		encoded["value"] = &types.AttributeValueMemberB{Value: r.Value}
	}
	return encoded
}

func decode(org, collection string, from item) (store.Record, error) {
	r := store.Record{Key: store.Key{Org: org, Collection: collection, ID: textOf(from[store.SortKey])}, Tag: textOf(from["tag"])}
	if found := textOf(from["layout"]); found != layout {
		return store.Record{}, fmt.Errorf("%s has layout %q, and this release reads %q", r.Key, found, layout)
	}
	if expires, ok := from["expires"].(*types.AttributeValueMemberN); ok {
		n, err := strconv.ParseInt(expires.Value, 10, 64)
		if err != nil {
			return store.Record{}, fmt.Errorf("read the expiry of %s: %w", r.Key, err)
		}
		r.Expires = time.UnixMilli(n).UTC()
	}
	if value, ok := from["value"].(*types.AttributeValueMemberB); ok {
		r.Value = value.Value
	}
	return r, nil
}

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func textOf(v types.AttributeValue) string {
	if s, ok := v.(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func millis(t time.Time) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(t.UnixMilli(), 10)}
}
