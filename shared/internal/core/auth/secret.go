package auth

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
)

// A tokenCipher encrypts the refresh tokens of a client that has a secret. The server then
// adds its secret only to a token that it gave out, and not to one that leaked elsewhere.
type tokenCipher struct{ aead cipher.AEAD }

func newTokenCipher(secret string) (tokenCipher, error) {
	key, err := hkdf.Key(sha256.New, []byte(secret), nil, "rehearsal refresh token", 32)
	if err != nil {
		return tokenCipher{}, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return tokenCipher{}, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return tokenCipher{aead}, err
}

func (c tokenCipher) encrypt(token string) string {
	return base64.RawURLEncoding.EncodeToString(c.aead.Seal(nil, nil, []byte(token), nil))
}

func (c tokenCipher) decrypt(encrypted string) (token string, ok bool) {
	data, err := base64.RawURLEncoding.DecodeString(encrypted)
	if err != nil {
		return "", false
	}
	plain, err := c.aead.Open(nil, nil, data, nil)
	return string(plain), err == nil
}
