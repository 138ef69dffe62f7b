//go:build !cross

package conformance

func platforms() []platform { return []platform{native()} }
