// Package sdktest holds the tests and benchmarks of the C++ SDK. They build real
// programs, and read them as physbed does. Nothing imports it.
package sdktest
