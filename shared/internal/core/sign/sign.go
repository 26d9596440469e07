// Package sign makes and checks signatures: ECDSA on P-256 over the SHA-256 of
// a message, in ASN.1 DER. This checks one without Rehearsal:
//
//	openssl dgst -sha256 -verify key.pem -signature message.sig message
//
// Anybody can turn a signature (r, s) into a second one, (r, n-s), where n is
// the order of the curve. Only the one with the lower s is made or accepted
// here, so that no byte of a signed document can change unnoticed.
package sign

import (
	"bytes"
	"context"
	"crypto/elliptic"
	"encoding/asn1"
	"errors"
	"math/big"
)

// A Signer holds a private key.
type Signer interface {
	Public(ctx context.Context) (PublicKey, error)

	// Sign returns a signature of message, as [Normalize] spells it.
	Sign(ctx context.Context, message []byte) ([]byte, error)
}

var errMalformed = errors.New("the signature is not a P-256 signature in ASN.1 DER")

// Normalize returns the low-S spelling of a signature that was made elsewhere.
func Normalize(signature []byte) ([]byte, error) {
	var pair struct{ R, S *big.Int }
	if _, err := asn1.Unmarshal(signature, &pair); err != nil {
		return nil, errMalformed
	}
	// Unmarshal overlooks extra bytes, both inside the sequence and after it.
	if again, err := asn1.Marshal(pair); err != nil || !bytes.Equal(again, signature) {
		return nil, errMalformed
	}
	order := elliptic.P256().Params().N
	for _, v := range []*big.Int{pair.R, pair.S} {
		if v.Sign() <= 0 || v.Cmp(order) >= 0 {
			return nil, errMalformed
		}
	}
	if mirror := new(big.Int).Sub(order, pair.S); mirror.Cmp(pair.S) < 0 {
		pair.S = mirror
	}
	return asn1.Marshal(pair)
}
