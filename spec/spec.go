// Package spec parses, type-checks and compiles policy and design files, and
// holds the built-in policies. docs/policies.md and docs/designs.md describe
// the two languages.
//
// Its sub-packages hold the compiled forms. They carry no compatibility promise.
package spec
