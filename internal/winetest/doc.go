// Package winetest holds the tests that run the Windows build under Wine.
// scripts/wine runs them; anywhere else they skip.
package winetest
