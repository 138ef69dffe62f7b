// Package tests has no code: the folders below it hold the hand-written tests and benchmarks of the generated packages.
package tests
