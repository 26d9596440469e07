package sign

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/core/store/newfile"
)

const (
	privateLabel = "PRIVATE KEY"

	// maxBytesWithoutPoint bounds the size of a P-256 key in PKCS #8 that has no
	// uncompressed public point to compare with, as some tools write it.
	maxBytesWithoutPoint = 120
)

// File returns a signer whose key is kept at path, as PKCS #8 in PEM. The key
// is made on first use, for its owner alone to read. Processes that race to
// make it all end up with the same one, and a file is never replaced.
func File(path string) Signer { return &fileSigner{path: path} }

type fileSigner struct {
	path string

	mu  sync.Mutex
	key *ecdsa.PrivateKey // nil until a load succeeds
}

func (f *fileSigner) Public(context.Context) (PublicKey, error) {
	key, err := f.load()
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKIXPublicKey(key.Public())
}

func (f *fileSigner) Sign(_ context.Context, message []byte) ([]byte, error) {
	key, err := f.load()
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(message)
	signature, err := ecdsa.SignASN1(rand.Reader, key, digest[:])
	if err != nil {
		return nil, fmt.Errorf("sign: %w", err)
	}
	return Normalize(signature)
}

func (f *fileSigner) load() (*ecdsa.PrivateKey, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.key != nil {
		return f.key, nil
	}
	text, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createKey(f.path); err != nil {
			return nil, fmt.Errorf("create signing key %s: %w", f.path, err)
		}
		text, err = os.ReadFile(f.path)
	}
	if err != nil {
		return nil, fmt.Errorf("read signing key: %w", err)
	}
	if f.key, err = parsePrivate(text); err != nil {
		return nil, fmt.Errorf("signing key %s is damaged: %w; restore it from a backup, or move it away, and then a new key can be made", f.path, err)
	}
	return f.key, nil
}

// createKey makes sure that there is a key at path. If another process makes one first, that is kept.
func createKey(path string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := newfile.Begin(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := pem.Encode(draft, &pem.Block{Type: privateLabel, Bytes: der}); err != nil {
		return err
	}
	if err := draft.Publish(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// People pin this key, so a power cut must not lead to a second one.
	newfile.SyncName(path)
	return nil
}

func parsePrivate(text []byte) (*ecdsa.PrivateKey, error) {
	der, err := onlyBlock(text, privateLabel)
	if err != nil {
		return nil, err
	}
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		return nil, errors.New("the key is not well-formed PKCS #8")
	}
	key, ok := parsed.(*ecdsa.PrivateKey)
	if !ok || key.Curve != elliptic.P256() {
		return nil, errNotP256
	}
	// The parser derives the public point and ignores the stored one. If they
	// differ, damage has turned this key into some other valid key.
	point, err := key.PublicKey.Bytes()
	if err != nil {
		return nil, err
	}
	if len(der) > maxBytesWithoutPoint && !bytes.Contains(der, point) {
		return nil, errors.New("its private and public halves do not match")
	}
	return key, nil
}

// FromSecret returns the signer whose key follows from a long random secret.
func FromSecret(secret string) Signer {
	// One hash in four billion is too large to be a key, and is hashed again.
	for scalar := sha256.Sum256([]byte(secret)); ; scalar = sha256.Sum256(scalar[:]) {
		if key, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), scalar[:]); err == nil {
			return &fileSigner{key: key}
		}
	}
}

// Ephemeral returns a signer with a new key, which is kept nowhere.
func Ephemeral() Signer { return FromSecret(rand.Text() + rand.Text()) }
