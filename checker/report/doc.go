// Package report renders results for people and for CI systems.
//
// A run ends in a verdict.Report, which is data. Put it in a [Document] and call Write with one
// of the [Formats]. The results of the other commands have a function each, such as [Restore] and [Tests].
//
// Every format keeps three promises. Text from a log stays text: see [Inert]. Whatever
// qualifies the verdict, such as a doubt or a cap on findings, is shown with it. And writing
// a report does not change it, so one run can be written in several formats.
//
// The work is done in these packages, all but the last under internal:
//
//   - phrase words counts, steps and items, and makes text inert.
//   - cause gathers the findings that one fault gave rise to.
//   - summary words the verdict and what qualifies it.
//   - plaintext writes for a terminal, from those three.
//   - ci writes SARIF, JUnit and GitHub's annotations, which quote the plain text.
//   - webpage writes the HTML page, and browsertest opens it in real browsers.
//   - timeline watches a check, and lays out the threads that the page draws.
package report
