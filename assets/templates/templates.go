// Package templates embeds the built-in templates of physbed gen. It imports nothing of physbed.
package templates

import "embed"

// Files has a NAME.tmpl for each template, and in parts/ what they share.
//
//go:embed *.tmpl parts/*.tmpl
var Files embed.FS
