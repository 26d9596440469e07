package sign

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
)

// FromSecret returns the signer whose key follows from a long random secret.
func FromSecret(secret string) Signer {
	// One hash in four billion is too large to be a key, and is hashed again.
	for scalar := sha256.Sum256([]byte(secret)); ; scalar = sha256.Sum256(scalar[:]) {
		if key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar[:]); err == nil {
			return &fileSigner{key: key}
		}
	}
}

// Passing returns a signer with a new key, which is kept nowhere.
func Passing() Signer { return FromSecret(rand.Text() + rand.Text()) }
