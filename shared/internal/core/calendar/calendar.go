// Package calendar provides times, dates and zones that can be stored in a document, so that
// results depend on neither the machine's clock nor its time zone database.
package calendar

import (
	"fmt"
	"time"
)

// Lengths of time, in seconds.
const (
	Minute = 60
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// An Instant is a moment, in seconds since 1970 UTC. The zero Instant is absent.
// As text it is RFC 3339 in UTC.
type Instant int64

// InstantOf returns t without its fraction of a second.
func InstantOf(t time.Time) Instant { return Instant(t.Unix()) }

// Add returns the instant some seconds later.
func (i Instant) Add(seconds int64) Instant { return i + Instant(seconds) }

// UTC returns i as a time.
func (i Instant) UTC() time.Time { return time.Unix(int64(i), 0).UTC() }

func (i Instant) String() string { return i.UTC().Format(time.RFC3339) }

// MarshalText implements [encoding.TextMarshaler].
func (i Instant) MarshalText() ([]byte, error) { return i.UTC().MarshalText() }

// UnmarshalText reads RFC 3339 with any offset.
func (i *Instant) UnmarshalText(text []byte) error {
	var t time.Time
	if err := t.UnmarshalText(text); err != nil {
		return err
	}
	*i = InstantOf(t)
	return nil
}

// A Date is a day in no particular zone, counted from 1970-01-01.
// The zero Date is absent.
type Date int32

// DateOf returns the date that t's own zone shows.
func DateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / Day)
}

func (d Date) midnight() time.Time { return time.Unix(int64(d)*Day, 0).UTC() }

// Weekday returns d's day of the week.
func (d Date) Weekday() time.Weekday { return time.Weekday((d%7 + 11) % 7) }

func (d Date) String() string { return d.midnight().Format(time.DateOnly) }

// MarshalText implements [encoding.TextMarshaler].
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads 2006-01-02.
func (d *Date) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return err
	}
	*d = DateOf(t)
	return nil
}

// A Clock is a time of day, in seconds since midnight.
type Clock int32

// EndOfDay is the last second of a day.
const EndOfDay Clock = Day - 1

func (c Clock) String() string {
	return fmt.Sprintf("%02d:%02d:%02d", c/Hour, c%Hour/Minute, c%Minute)
}

// MarshalText implements [encoding.TextMarshaler].
func (c Clock) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads 15:04:05.
func (c *Clock) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.TimeOnly, string(text))
	if err != nil {
		return err
	}
	*c = Clock(t.Hour()*Hour + t.Minute()*Minute + t.Second())
	return nil
}
