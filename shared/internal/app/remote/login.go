package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/natefinch/atomic"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	loginFormat = "rehearsal.login/1"
	loginFile   = "login.json"
)

// A login is the server in use, with the tokens that are for it alone.
type login struct {
	Format       string    `json:"format"`
	Server       string    `json:"server"`
	IDToken      string    `json:"id_token,omitzero"`
	RefreshToken string    `json:"refresh_token,omitzero"`
	Expires      time.Time `json:"expires,omitzero"`
}

// Open returns a client of the server that the data folder is logged in to, if there is one.
func Open(dir string) (c *Client, found bool, err error) {
	var saved login
	path := filepath.Join(dir, loginFile)
	if found, err = readJSON(path, loginFormat, &saved); found {
		c, err = New(dir, saved.Server)
	}
	if err != nil {
		return nil, false, refusal.New(refusal.Internal, "The login in %s cannot be used: %v.", path, err).Then("Log in again, or run \"rehearsal logout\".")
	}
	if found {
		saved.Server = c.Server()
		c.login = saved
	}
	return c, found, nil
}

// Logout forgets the data folder's server and tokens, and reports whether it had any.
func Logout(dir string) (bool, error) {
	err := os.Remove(filepath.Join(dir, loginFile))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Login signs in, if the server asks for that, and makes it the data folder's
// server. visit must lead the user to the address that it is given.
func (c *Client) Login(ctx context.Context, callbacks []string, visit func(address string)) (who auth.Principal, err error) {
	how, err := decode[auth.SignIn](ctx, c, get("/signin").anonymous())
	if err != nil {
		return who, err
	}
	if how.Enabled {
		grant, err := authorize(ctx, how, callbacks, visit)
		if err == nil {
			err = c.exchange(ctx, grant)
		}
		if err != nil {
			return who, err
		}
	}
	if who, err = c.me(ctx); err != nil {
		return who, err
	}
	return who, c.save()
}

func (c *Client) me(ctx context.Context) (auth.Principal, error) {
	return decode[auth.Principal](ctx, c, get("/me"))
}

func (c *Client) exchange(ctx context.Context, grant auth.Grant) error {
	tokens, err := decode[auth.Tokens](ctx, c, post("/signin/token", grant).anonymous())
	if err == nil {
		c.login.IDToken, c.login.RefreshToken = tokens.IDToken, cmp.Or(tokens.RefreshToken, grant.RefreshToken)
		c.login.Expires = time.Now().Add(time.Duration(tokens.ExpiresIn) * time.Second)
	}
	return err
}

// renew gets a fresh ID token. It reads the login file again first, since another process may have rotated the refresh token,
// logged out or logged in elsewhere.
func (c *Client) renew(ctx context.Context) error {
	var saved login
	found, _ := readJSON(filepath.Join(c.dir, loginFile), loginFormat, &saved) // A damaged one is left as it is.
	current := found && saved.Server == c.Server() && saved.RefreshToken != ""
	if current {
		c.login.RefreshToken = saved.RefreshToken
	}
	err := c.exchange(ctx, auth.Grant{RefreshToken: c.login.RefreshToken})
	switch {
	case refusal.Is(err, refusal.Unauthenticated):
		return c.signInAgain(err)
	case err != nil || !current:
		return err
	}
	return c.save()
}

func (c *Client) signInAgain(err error) error {
	return refusal.New(refusal.Unauthenticated, "You are not signed in to %s. %s", c.Server(), refusal.As(err).Message).Then("Run: rehearsal login %s", c.Server())
}

func (c *Client) save() error { return writeJSON(filepath.Join(c.dir, loginFile), c.login) }

func readJSON(path, format string, v any) (found bool, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = canon.Decode(data, format, v)
	}
	return err == nil, err
}

// writeJSON replaces a file atomically, with one that only its owner can read.
func writeJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, 0o600) // A new file has this mode already, but a replaced one keeps its own.
}
