//go:build !amd64

package binding

var widen = widenPortably
