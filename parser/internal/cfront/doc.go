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
// Tables and headers both come through here. A table is read loosely ([Loose]), since only its entries matter.
//
// modernc.org/cc/v4 preprocesses and parses. Types, layouts and values are worked out here, from its syntax tree, because
// its own checker fails a whole file for one declaration, and real headers nearly always have one that it cannot take.
//
// No function panics on its input, and each stops at the limits that this package declares.
package cfront
