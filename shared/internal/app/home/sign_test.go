package home_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/files"
)

func headKey(run string) store.Key {
	return store.Key{Org: buyer.Org, Collection: "purchase-heads", ID: run}
}

// signedHead returns the hash that is signed for a run, or "".
func (s *shop) signedHead(run string) canon.Hash {
	record, _ := s.records.Get(s.T.Context(), headKey(run))
	return canon.Hash(record.Tag)
}

func TestReceiptsAreSignedWhenAPurchaseFinishesOrIsSettled(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run := s.signed(lead, buyer)
	if r := s.buys(run, purchases.Application{}, 1); s.signedHead(run) != r.Head {
		t.Error("a purchase at the terminal is not signed")
	}
	run, word := s.signed(lead, buyer), boughtByHand
	for word.Confirm = true; word.Amount < boughtByHand.Amount+2; word.Amount++ {
		if r := buytest.Must(s.Settle(t.Context(), buyer, run, word)); s.signedHead(run) != r.Head {
			t.Errorf("the settlement at line %d is not signed", r.Lines)
		}
	}

	applying, stop, err := home.ApplyBehind(settings("REHEARSAL_FETCH_ALLOW", "127.0.0.1"))
	s = openShop(t, applying)
	s.Must(err)
	run = s.signed(lead, buyer)
	r := buytest.Must(s.Apply(t.Context(), buyer, run, purchases.Application{}))
	for ; r.State != receipt.Finished; time.Sleep(time.Millisecond) {
		r = buytest.Must(s.Receipts(t.Context(), member, run))
	}
	if stop(); s.signedHead(run) != r.Head {
		t.Error("a server's purchase is not signed")
	}
}

func TestAPurchaseThatWasLeftUnsignedIsSignedForItsBundleAndNotByAReader(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run := s.signed(lead, buyer)
	r := s.buys(run, purchases.Application{}, 1)
	s.Must(s.records.Commit(t.Context(), nil, []store.Write{{Record: store.Record{Key: headKey(run)}, Delete: true}}))
	if buytest.Must(s.Receipts(t.Context(), member, run)); s.signedHead(run) != "" {
		t.Error("reading the receipts signed them")
	}
	if proves(t, s.Home, run, "Everything is bought"); s.signedHead(run) != r.Head {
		t.Error("the bundle's signature was not stored")
	}
	s.Must(s.records.Commit(t.Context(), nil, []store.Write{{Record: store.Record{Key: headKey(run), Tag: string(canon.Sum(nil))}}}))
	if _, err := s.Receipts(t.Context(), member, run); err == nil {
		t.Error("a journal that is not the signed one was shown")
	}
}

// noRoomForHeads is a store that fills up just before a signed head is written.
type noRoomForHeads struct{ store.Records }

func (n noRoomForHeads) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if len(writes) > 0 && writes[0].Key == headKey(writes[0].ID) {
		return errors.New("the disk is full")
	}
	return n.Records.Commit(ctx, checks, writes)
}

func TestABundleHasItsReceiptsAlthoughTheirSignatureCannotBeStored(t *testing.T) {
	transit := buytest.Must(files.Open(t.TempDir()))
	s := openShop(t, func(c *service.Config) { c.Records, c.Transit = noRoomForHeads{c.Records}, transit })
	run := s.signed(lead, buyer)
	if buytest.Must(s.Settle(t.Context(), buyer, run, boughtByHand)); s.signedHead(run) != "" {
		t.Fatal("the head was stored")
	}
	proves(t, s.Home, run, "Everything is bought")
	if _, err := s.StartJob(t.Context(), member, service.JobRequest{Bundle: &service.BundleJob{Run: run}}); err != nil {
		t.Errorf("starting a bundle's job: %v", err)
	}
}

// A barredSigner fails to sign while it has a fault, as the job function's does on AWS.
type barredSigner struct {
	sign.Signer
	fault error
}

func (b *barredSigner) Sign(ctx context.Context, message []byte) ([]byte, error) {
	if b.fault != nil {
		return nil, b.fault
	}
	return b.Signer.Sign(ctx, message)
}

func TestABundleIsNotReadyWhileItsMakerCannotSignTheReceipts(t *testing.T) {
	signer := &barredSigner{}
	s := openShop(t, func(c *service.Config) { signer.Signer, c.Signer = c.Signer, signer })
	run := s.signed(lead, buyer)
	for want, fault := range map[refusal.Code]error{refusal.NotReady: errors.New("access denied"), refusal.DataLost: refusal.New(refusal.DataLost, "The key is missing.")} {
		signer.fault = fault
		buytest.Must(s.Settle(t.Context(), buyer, run, boughtByHand))
		if err := s.Zip(t.Context(), member, run, io.Discard); !refusal.Is(err, want) {
			t.Errorf("want %s; got %v", want, err)
		}
	}
	signer.fault = nil
	proves(t, s.Home, run, "Everything is bought")
}
