package cfront

// The limits on input. Each file is also limited to source.MaxSize.
const (
	// MaxNesting limits nested brackets, nested #if and the depth of a type.
	MaxNesting = 256
	// MaxChain limits the tokens of one expression or declarator, with those of the ones around it.
	MaxChain = 10_000
	// MaxIncludeDepth limits nested #include.
	MaxIncludeDepth = 200
	// MaxIncludes limits how often a unit includes a file.
	MaxIncludes = 20_000
	// MaxText limits the bytes of code, comments aside, that a unit reads, and the bytes that it expands to.
	MaxText = 32 << 20
	// MaxTokens limits the tokens of a file, and of all files of a unit.
	MaxTokens = 2_000_000
	// MaxExpansion limits the steps of preprocessing a unit: about two for a token, and more inside a macro.
	MaxExpansion = 5_000_000
	// MaxCopies limits how many copies nested macros make of one argument.
	MaxCopies = 50_000
	// MaxJoined limits the tokens that long chains of macros with no parentheses add to the macros of a unit.
	MaxJoined = 300_000
	// MaxInitializer limits the tokens of a constant's initializer that are read.
	MaxInitializer = 100_000
	// MaxTypeSize limits the size of a type in bytes.
	MaxTypeSize = 1 << 32
	// maxErrors is how many errors of one preprocessing are reported.
	maxErrors = 20
)
