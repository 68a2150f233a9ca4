// Package layouts embeds the schemas of common engine builds. scripts/layouts
// generates them from the engines' headers. It imports nothing of physbed.
package layouts

import "embed"

// Files holds each schema as NAME.json.
//
//go:embed *.json
var Files embed.FS
