// Package webpage writes the HTML report: one file that makes no request.
//
// The template, assets/page.html, has all that stands still: the verdict, the summary, the
// fault matrix and the contexts of a diff. Findings and timelines may be very many, so they
// travel as JSON, and the script draws only what is in sight. Start at assets/page.js, which
// shows what the address names. findings.js and threads.js are its two lists, and viewer.js
// shows the track of either, as a chart and as lists of events and states.
package webpage

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/reentry/reentry/checker/report/internal/phrase"
	"github.com/reentry/reentry/checker/report/internal/summary"
	"github.com/reentry/reentry/checker/report/timeline"
	"github.com/reentry/reentry/checker/verdict"
)

//go:embed assets
var assets embed.FS

// scripts are joined into one, each after those that it uses.
var scripts = []string{
	"dom.js", "list.js", "filter.js", "theme.js", "kinds.js", "track.js", "chart.js", "viewer.js",
	"data.js", "findings.js", "threads.js", "page.js", "keys.js",
}

// Run is a report, and what made it.
type Run struct {
	*verdict.Report
	Command, Version string
	Redact           bool
	// Timeline is nil unless it watched a check of logs.
	Timeline *timeline.Timeline
}

// htmlPage is what assets/page.html shows.
type htmlPage struct {
	Run
	Headline string
	// Caveats are the asides that stand beside the verdict, and Asides all of them.
	Caveats, Asides []summary.Aside
	// MoreCaveats counts the doubts that would crowd the header.
	MoreCaveats int
	Rules       []htmlRule
	Tables      []htmlTable
	Rewrites    []htmlRewrite
	Data        pageData

	Policy string
	Style  template.CSS
	Script template.JS
}

type htmlRule struct {
	verdict.RuleResult
	// Outcome is in words, and Class is its colour.
	Outcome, Class string
}

// Write writes the page.
func Write(w io.Writer, d Run) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{"inert": phrase.InertLines, "number": phrase.Number, "count": phrase.Count}).ParseFS(assets, "assets/page.html", "assets/diff.html")
	if err != nil {
		return err
	}
	style, err := joinAssets("page.css")
	if err != nil {
		return err
	}
	script, err := joinAssets(scripts...)
	if err != nil {
		return err
	}
	p := htmlPage{
		Run: d, Headline: summary.Headline(d.Report), Data: newPageData(d), Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; style-src %s; script-src %s", hashSource(style), hashSource(script)),
	}
	p.addAsides()
	for _, rule := range summary.AllRules(d.Report) {
		p.Rules = append(p.Rules, d.htmlRule(rule))
	}
	p.addMatrix()
	p.Rewrites = htmlRewrites(d.Diff)
	return layout.Execute(w, p)
}

func joinAssets(names ...string) (string, error) {
	var joined []byte
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return "", err
		}
		joined = append(append(joined, '\n'), text...)
	}
	return string(joined), nil
}

// hashSource lets a content security policy allow this text and no other.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (p *htmlPage) addAsides() {
	all := summary.Asides(p.Report)
	if p.Timeline != nil && p.Timeline.LeftOut > 0 {
		all = append(all, summary.Aside{Label: "not drawn", Items: []string{phrase.Count(p.Timeline.LeftOut, "thread") + " checked, but past the page's size limit"}})
	}
	const mostDoubts = 2
	p.MoreCaveats = max(len(p.Doubts)-mostDoubts, 0)
	for i, a := range all {
		// The doubts come first.
		if i < len(p.Doubts)-p.MoreCaveats || slices.Contains([]string{"capped", "suppressed", "a sample", "not drawn"}, a.Label) {
			p.Caveats = append(p.Caveats, a)
		}
		// The table of rules says these two better.
		if a.Label != "checked" && a.Label != "never triggered" {
			p.Asides = append(p.Asides, a)
		}
	}
}

func (d Run) htmlRule(rule verdict.RuleResult) htmlRule {
	switch {
	case rule.Findings > 0:
		return htmlRule{rule, phrase.Count(rule.Findings, "finding"), string(rule.Severity)}
	case rule.Undecided > 0:
		return htmlRule{rule, "not decided", "idle"}
	case rule.Triggered == 0:
		return htmlRule{rule, "never triggered", "idle"}
	case len(d.Doubts) > 0:
		return htmlRule{rule, "inconclusive", "idle"}
	case d.Suppressed > 0:
		return htmlRule{rule, "nothing new", "pass"}
	}
	return htmlRule{rule, "held", "pass"}
}
