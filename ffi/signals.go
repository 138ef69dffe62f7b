package ffi

// RepairSignalHandlers makes every signal handler of the process run on the signal stack (SA_ONSTACK), as Go requires.
// With one that does not, a nil pointer in Go ends the program, and cannot be recovered from.
//
// Load does this for the handlers that a library installs as it loads. Call it after a function that installs one, such as
// a library's initialization. It does nothing on Windows.
func RepairSignalHandlers() { repairSignalHandlers() }
