package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/cenkalti/backoff/v5"

	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Commit implements [store.Records], as one TransactWriteItems. The SDK gives
// each call a token, so its own retry after a lost reply cannot commit twice.
func (s *Store) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if err := store.ValidateCommit(checks, writes); err != nil || len(checks)+len(writes) == 0 {
		return err
	}
	// A contended transaction is tried for about five seconds in all.
	const maxAttempts = 12
	waits := backoff.ExponentialBackOff{InitialInterval: 20 * time.Millisecond, MaxInterval: 750 * time.Millisecond, Multiplier: 2, RandomizationFactor: 1}
	for attempt := 1; ; attempt++ {
		_, err := s.client.TransactWriteItems(ctx, &dynamodb.TransactWriteItemsInput{TransactItems: s.actions(checks, writes)})
		if err == nil {
			return nil
		}
		failed, contended := whyCancelled(err, checks)
		if failed != nil {
			return failed
		}
		if !contended || attempt == maxAttempts {
			return fmt.Errorf("commit: %w", err)
		}
		if err := pause.For(ctx, waits.NextBackOff()); err != nil {
			return fmt.Errorf("commit: %w", err)
		}
	}
}

// whyCancelled reads a cancelled transaction's reasons, which are in the order of its actions. It stops at a
// contended action: that check might fail on a retry, and Commit must report the first check that fails.
func whyCancelled(err error, checks []store.Check) (failed *store.CheckError, contended bool) {
	cancelled, ok := errors.AsType[*types.TransactionCanceledException](err)
	if !ok {
		return nil, false
	}
	for i, reason := range cancelled.CancellationReasons {
		switch aws.ToString(reason.Code) {
		case "ConditionalCheckFailed":
			if i < len(checks) {
				return &store.CheckError{Check: checks[i]}, false
			}
		case "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded":
			return nil, true
		}
	}
	return nil, false
}

// actions returns an action for each check, in order, and then the other
// writes. An item may have only one action, so a write carries its key's check.
func (s *Store) actions(checks []store.Check, writes []store.Write) []types.TransactWriteItem {
	actions := make([]types.TransactWriteItem, 0, len(checks)+len(writes))
	writes = slices.Clone(writes)
	for _, check := range checks {
		c := s.conditionOf(check)
		if i := slices.IndexFunc(writes, func(w store.Write) bool { return w.Key == check.Key }); i >= 0 {
			actions = append(actions, s.write(writes[i], c))
			writes = slices.Delete(writes, i, i+1)
			continue
		}
		actions = append(actions, types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
			TableName: &s.table, Key: keyOf(check.Key),
			ConditionExpression: c.expression, ExpressionAttributeNames: c.names, ExpressionAttributeValues: c.values,
		}})
	}
	for _, w := range writes {
		actions = append(actions, s.write(w, condition{}))
	}
	return actions
}

func (s *Store) write(w store.Write, c condition) types.TransactWriteItem {
	if w.Delete {
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: &s.table, Key: keyOf(w.Key),
			ConditionExpression: c.expression, ExpressionAttributeNames: c.names, ExpressionAttributeValues: c.values,
		}}
	}
	return types.TransactWriteItem{Put: &types.Put{
		TableName: &s.table, Item: encode(w.Record),
		ConditionExpression: c.expression, ExpressionAttributeNames: c.names, ExpressionAttributeValues: c.values,
	}}
}

type condition struct {
	expression *string
	names      map[string]string
	values     item
}

func (s *Store) conditionOf(check store.Check) condition {
	switch check.Test {
	case store.HasTag:
		return condition{new("#tag = :tag"), map[string]string{"#tag": "tag"}, item{":tag": text(check.Tag)}}
	case store.Unexpired:
		return condition{
			new("attribute_exists(" + store.PartitionKey + ") AND (attribute_not_exists(#expires) OR #expires > :now)"),
			map[string]string{"#expires": "expires"}, item{":now": millis(s.now())},
		}
	default:
		return condition{expression: new("attribute_not_exists(" + store.PartitionKey + ")")}
	}
}
