// Package schema embeds the JSON Schemas that give editors completion in policy,
// design and config files.
package schema

import "embed"

// Files holds NAME.schema.json for each sort of file.
//
//go:embed *.schema.json
var Files embed.FS
