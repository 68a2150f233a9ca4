//go:build !amd64

package jolt

var placePoints, copyState = placePointsPortably, copyStatePortably
