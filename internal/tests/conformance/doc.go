// Package conformance proves generated packages against the C compiler: see docs/conformance.md.
package conformance
