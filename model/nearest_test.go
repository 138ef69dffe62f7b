package model

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"zMemAlloc", "zMemFree", "Zstream", "zstream", "zInitA", "zInitB", "in", "x"}
	for range 2 {
		for name, want := range map[string]string{
			"zMemAloc":  "zMemAlloc",
			"ZMEMFREE":  "zMemFree",
			"zMemFere":  "zMemFree",
			"Zsteam":    "Zstream",
			"zInit":     "zInitA",
			"ni":        "in",
			"y":         "",
			"zLaunch":   "",
			"zMemAlloc": "",
			"":          "",
		} {
			if got := Nearest(name, known); got != want {
				t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
			}
		}
		slices.Reverse(known)
	}
}
