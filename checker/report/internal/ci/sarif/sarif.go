// Package sarif has the part of SARIF 2.1.0 that a report uses.
package sarif

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// Log is a SARIF file.
type Log struct {
	Schema  string `json:"$schema"`
	Version string `json:"version"`
	Runs    []Run  `json:"runs"`
}

// NewLog returns a log of one run.
func NewLog(run Run) Log {
	return Log{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []Run{run}}
}

// Run is what one command found.
type Run struct {
	Tool struct {
		Driver Driver `json:"driver"`
	} `json:"tool"`
	Invocations []Invocation `json:"invocations"`
	Results     []Result     `json:"results"`
	Properties  Totals       `json:"properties"`
}

// Totals are reentry's own properties of a run.
type Totals struct {
	Verdict    string `json:"verdict"`
	Suppressed int    `json:"suppressed"`
	Omitted    int    `json:"omitted"`
}

// Driver is the tool and its rules.
type Driver struct {
	Name    string `json:"name"`
	Version string `json:"version,omitzero"`
	Rules   []Rule `json:"rules"`
}

// Rule is a reportingDescriptor.
type Rule struct {
	ID       string  `json:"id"`
	Short    Message `json:"shortDescription"`
	Full     Message `json:"fullDescription"`
	Help     Message `json:"help"`
	Defaults struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

// Invocation says whether the run was complete.
type Invocation struct {
	Successful    bool           `json:"executionSuccessful"`
	Notifications []Notification `json:"toolExecutionNotifications"`
}

// Notification is a remark on the run or on an input.
type Notification struct {
	Level     string     `json:"level"`
	Message   Message    `json:"message"`
	Locations []Location `json:"locations,omitempty"`
}

// Result is one finding.
type Result struct {
	RuleID       string            `json:"ruleId"`
	RuleIndex    int               `json:"ruleIndex"`
	Level        string            `json:"level"`
	Message      Message           `json:"message"`
	Locations    []Location        `json:"locations"`
	Related      []Location        `json:"relatedLocations,omitempty"`
	CodeFlows    []CodeFlow        `json:"codeFlows,omitempty"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

// CodeFlow is a path that leads to a result.
type CodeFlow struct {
	ThreadFlows []ThreadFlow `json:"threadFlows"`
}

// ThreadFlow is the steps of a path.
type ThreadFlow struct {
	Steps []Step `json:"locations"`
}

// Step is a threadFlowLocation.
type Step struct {
	Order    int      `json:"executionOrder"`
	Location Location `json:"location"`
}

// Location is a place in a file. A message links to it by its ID.
type Location struct {
	ID       int `json:"id,omitzero"`
	Physical struct {
		Artifact struct {
			URI  string `json:"uri"`
			Base string `json:"uriBaseId,omitzero"`
		} `json:"artifactLocation"`
		Region struct {
			Line int `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
	Logical []Logical `json:"logicalLocations,omitempty"`
	Message Message   `json:"message,omitzero"`
}

// Logical is a place that is no file.
type Logical struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// At returns the location of a line, or of the whole file for line 0.
func At(path string, line int) Location {
	var at Location
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	} else {
		at.Physical.Artifact.Base = "%SRCROOT%"
	}
	at.Physical.Artifact.URI, at.Physical.Region.Line = uri.String(), max(line, 0)
	return at
}

// Message is text in which brackets make links and braces make placeholders.
type Message struct {
	Text string `json:"text"`
}

var (
	bracket = regexp.MustCompile(`(\\*)([\[\]])`)
	braces  = strings.NewReplacer("{", "{{", "}", "}}")
)

// Literal returns the message that reads as text.
func Literal(text string) Message {
	return Message{braces.Replace(bracket.ReplaceAllString(text, `$1$1\$2`))}
}
