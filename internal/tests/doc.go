// Package tests has no code. The folders below it hold the tests that span packages, and support has what they share.
// A test of one package sits in that package.
package tests
