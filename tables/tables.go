// Package tables embeds the built-in libraries. Each has a folder with its manifest, symbol table, snapshot and
// hand-written files; common.toml holds what every library inherits, a user's too, and shared/ what a manifest
// can ask for. kernels/ describes the compilers of device code.
//
// It is a part of the symgen command. Programs that only call a GPU library do not need it.
package tables

import "embed"

//go:generate go run ../cmd/symgen

// FS holds the files.
//
//go:embed common.toml shared/*.toml kernels/* */symgen.toml */api*.json */*.go.in
var FS embed.FS
