package design

import "slices"

// Init is the name of the step that chooses among the initial states.
const Init = "init"

// compileInit adds the design's `init`, if it has one, as the first of its actions.
func (p *parser) compileInit() {
	if !p.init.Present() {
		return
	}
	if i := p.actions.find(Init); i >= 0 {
		p.actions[i].key.Failf("the step that chooses an initial state is called init").WithHint("give this action another name")
	}
	d := p.design
	d.Init = p.action(&entry{name: Init, key: p.init, value: p.init, fields: p.init.Fields(InitKeys...)})
	d.Actions = slices.Insert(d.Actions, 0, d.Init)
	if p.broken() {
		return
	}
	if chosen, err := d.Enabled(d.Init, nil, d.Initial()); err != nil {
		p.errs = append(p.errs, err)
	} else if len(chosen) == 0 {
		p.init.Failf("init has no choice at which its guard holds, so there is no initial state")
	}
}
