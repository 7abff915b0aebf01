// Package corpus holds logs, traces and designs with their expected verdicts.
// They are the examples of the docs, and its tests make them the regression suite.
package corpus
