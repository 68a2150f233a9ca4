// Package shaders holds the viewport's GLSL. It imports nothing of physbed.
package shaders

import "embed"

// Files has a .vert and a .frag for each program. Each follows a version line,
// its variant's defines, the look's constants, and scene.glsl.
//
//go:embed *.glsl *.vert *.frag
var Files embed.FS
