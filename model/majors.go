package model

import "strconv"

// MajorSettings describes a major version that a package supports besides that of its own snapshot.
type MajorSettings struct {
	// Snapshot is a path relative to the manifest's folder.
	Snapshot string
	// Split and Ignore are patterns of the constants that have another value in this version. One that is split gets a
	// second constant.
	Split, Ignore []string
}

// Majors describes a function that is not the same in all major versions of a merged API.
type Majors struct {
	// Forms has the function's own form first, and then one for each other signature or layout that it has.
	Forms []Form
	// Gated says that a library's having the export does not show that it has the form: its version must be checked.
	Gated bool
}

// Form is a function as some major versions have it.
type Form struct {
	// Major is the version that it was first found in.
	Major int
	Sig   *Signature
	// Written is Sig as that version's header and tables have it: with no suffix on the names of its types.
	Written *Signature
	// Exports has its export in each of those versions.
	Exports map[int]string
	// SameDeclaration says that its prototype reads as that of the first form, and only layouts differ.
	SameDeclaration bool
}

// MajorSuffix returns what ends the C name and the Go name of a major version's own form of something.
func MajorSuffix(major int) string { return "V" + strconv.Itoa(major) }
