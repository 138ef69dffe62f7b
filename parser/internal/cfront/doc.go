// Package cfront reads C for any of [model.Targets], with no C compiler and no host headers.
//
// It works in two steps. [Config.Preprocess] turns sources into tokens. A [Scope] then takes those tokens one
// declaration at a time ([Split]), so that a declaration that fails costs only itself:
//
//	unit, diags := config.Preprocess(cfront.Source{Name: "lib.h"})
//	scope := cfront.NewScope(&model.API{Target: config.Target})
//	for _, tokens := range cfront.Split(unit.Tokens) {
//		err := scope.Declare(tokens)
//	}
//	api := scope.API()
//
// modernc.org/cc/v4 preprocesses and parses. Types, layouts and values are worked out here, from its syntax tree: its
// own checker drops const, gives packed enumerations the wrong size, passes a typedef's alignment on to pointers to
// it, and refuses a whole unit for one declaration.
//
// No function panics on its input, and each stops at the limits that this package declares.
package cfront
