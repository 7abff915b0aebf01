package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/reentry/reentry/checker/verdict"
)

//go:embed html
var assets embed.FS

// scripts are joined into one, each after those that it uses.
var scripts = []string{
	"dom.js", "list.js", "filter.js", "theme.js", "kinds.js", "track.js", "chart.js", "viewer.js",
	"data.js", "findings.js", "threads.js", "page.js", "keys.js",
}

// htmlPage is what html/page.html shows.
type htmlPage struct {
	Document
	Headline string
	// Caveats are the asides that stand beside the verdict, and Asides all of them.
	Caveats, Asides []htmlAside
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

type htmlAside struct {
	Label string
	Items []string
}

type htmlRule struct {
	verdict.RuleResult
	// Outcome is in words, and Class is its colour.
	Outcome, Class string
}

func writeHTML(w io.Writer, d Document) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{"inert": InertLines, "number": Number, "count": Count}).ParseFS(assets, "html/page.html", "html/diff.html")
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
		Document: d, Headline: headline(d.Report), Data: newPageData(d), Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; style-src %s; script-src %s", hashSource(style), hashSource(script)),
	}
	p.addAsides()
	for _, rule := range allRules(d.Report) {
		p.Rules = append(p.Rules, d.htmlRule(rule))
	}
	p.addMatrix()
	p.Rewrites = htmlRewrites(d.Diff)
	return layout.Execute(w, p)
}

func joinAssets(names ...string) (string, error) {
	var joined []byte
	for _, name := range names {
		text, err := assets.ReadFile("html/" + name)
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
	all := asides(p.Report)
	if p.Timeline != nil && p.Timeline.LeftOut > 0 {
		all = append(all, aside{label: "not drawn", items: []string{Count(p.Timeline.LeftOut, "thread") + " checked, but past the page's size limit"}})
	}
	const mostDoubts = 2
	p.MoreCaveats = max(len(p.Doubts)-mostDoubts, 0)
	for i, a := range all {
		shown := htmlAside{a.label, a.items}
		// The doubts come first.
		if i < len(p.Doubts)-p.MoreCaveats || slices.Contains([]string{"capped", "suppressed", "a sample", "not drawn"}, a.label) {
			p.Caveats = append(p.Caveats, shown)
		}
		// The table of rules says these two better.
		if a.label != "checked" && a.label != "never triggered" {
			p.Asides = append(p.Asides, shown)
		}
	}
}

func (d Document) htmlRule(rule verdict.RuleResult) htmlRule {
	switch {
	case rule.Findings > 0:
		return htmlRule{rule, Count(rule.Findings, "finding"), string(rule.Severity)}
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
