//go:build !sdk

package conformance

import "testing"

// chooseHeader leaves the callee to declarations that are printed from the snapshot.
func chooseHeader(*testing.T, *subject) {}
