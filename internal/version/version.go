// Package version tells which physbed this is. It imports nothing of physbed.
package version

// number is replaced at link time when a package is built.
var number = "0.1.0"

// String is the version, such as "0.1.0".
func String() string { return number }
