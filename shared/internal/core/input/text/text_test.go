package text

import "testing"

func TestDecode(t *testing.T) {
	for _, tt := range []struct {
		data, want string
		legacy     int
	}{
		{"\xef\xbb\xbfa\r\nb\rc\n", "a\nb\nc\n", 0},
		{"\xfe\xff\x00a\x20\xac", "a€", 0},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "a", 0},
		{"\x00a\x00,\x00b\x00,\x00c", "a,b,c", 0},
		{"é\n\xe9\x80\né", "é\né€\né", 2},
	} {
		if got, legacy := Decode([]byte(tt.data)); got != tt.want || legacy != tt.legacy {
			t.Errorf("Decode(%q) = %q, %d, want %q, %d", tt.data, got, legacy, tt.want, tt.legacy)
		}
	}
}

func TestFold(t *testing.T) {
	for s, want := range map[string]string{
		" Tent ": "tent", "CAFE\u0301": "café", "Straße": "strasse", "a\u00a0b\tc": "a b c", "\x1b[31mtent\x1b[0m\x00": "tent", "te\u202ent\u200b": "tent", //nolint:gocritic // The spaces are what is tested.
	} {
		if got, appended := Fold(s), string(AppendFold(nil, s)); got != want || appended != want {
			t.Errorf("%q folds to %q and %q, want %q", s, got, appended, want)
		}
	}
}

func TestNearest(t *testing.T) {
	known := []string{"budget", "deadline", "price_tolerance"}
	for s, want := range map[string]string{"bugdet": "budget", "DeadLine": "deadline", "tolerance": "price_tolerance", "colour": ""} {
		if got, likely := Nearest(s, known); likely != (want != "") || likely && got != want {
			t.Errorf("Nearest(%q) = %q, %v, want %q", s, got, likely, want)
		}
	}
}
