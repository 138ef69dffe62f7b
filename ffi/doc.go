// Package ffi holds what all generated packages share: load options, errors, hooks, kinds of memory, kernel arguments
// and callbacks.
//
// Its subpackages are for generated code alone.
package ffi
