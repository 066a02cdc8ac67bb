package devtools

import (
	"slices"
	"strconv"

	"h5i.dev/h5i/engine/internal/script"
)

// context is one world of one document. Its realm is made only when something needs it.
type context struct {
	id       int64
	frame    *frame
	name     string // empty for the page's own
	isolated *script.World

	objects map[string]held
	logged  []string // the IDs of the objects that the console holds, oldest first
	waiting map[*call]bool
}

type initScript struct {
	Identifier, Source, WorldName string
	RunImmediately                bool
}

type binding struct {
	Name                 string
	ExecutionContextName *string
	ExecutionContextID   int64
}

func (x *context) world() script.World {
	engine := x.frame.target.in.script
	if x.name == "" {
		return engine.MainWorld(x.frame.Frame)
	}
	if x.isolated == nil {
		x.isolated = new(engine.NewWorld(x.frame.Frame))
	}
	return *x.isolated
}

func (x *context) uniqueID() string { return strconv.FormatInt(x.id, 10) }

func (x *context) created() fields {
	kind := "isolated"
	if x.name == "" {
		kind = "default"
	}
	return fields{"context": fields{
		"id": x.id, "uniqueId": x.uniqueID(), "origin": x.frame.Doc.Origin, "name": x.name,
		"auxData": fields{"isDefault": x.name == "", "type": kind, "frameId": x.frame.id},
	}}
}

// context returns the frame's world of a name, which may be new.
func (f *frame) context(name string) *context {
	if i := slices.IndexFunc(f.contexts, func(x *context) bool { return x.name == name }); i >= 0 {
		return f.contexts[i]
	}
	t := f.target
	x := &context{id: t.in.nextID(), frame: f, name: name, objects: map[string]held{}, waiting: map[*call]bool{}}
	f.contexts, t.contexts[x.id] = append(f.contexts, x), x
	t.emit("Runtime.executionContextCreated", x.created())
	for _, b := range t.bindings {
		x.bind(b)
	}
	return x
}

func (x *context) destroy() {
	t := x.frame.target
	delete(t.contexts, x.id)
	x.abandon("Execution context was destroyed.")
	t.emit("Runtime.executionContextDestroyed", fields{"executionContextId": x.id, "executionContextUniqueId": x.uniqueID()})
}

// abandon fails the evaluations that have yet to end.
func (x *context) abandon(why refusal) {
	for c := range x.waiting {
		c.finish(nil, why)
	}
	clear(x.waiting)
}

// contextByID takes 0 for the top document's own.
func (t *target) contextByID(id int64) (*context, error) {
	if id == 0 {
		return t.frameOf(t.page.Top).context(""), nil
	}
	if x := t.contexts[id]; x != nil {
		return x, nil
	}
	return nil, refusal("Cannot find context with specified id")
}

func (f *frame) prepareWorlds() {
	f.context("")
	for _, s := range f.target.initScripts {
		f.runInitScript(s)
	}
}

func (f *frame) runInitScript(s initScript) {
	if f.Discarded {
		return
	}
	x := f.context(s.WorldName)
	// Clients send an empty script only to have the world announced, which then need not cost a realm.
	if !isOnlyComment(s.Source) {
		w := x.world()
		w.Do(func() { w.Execute(f.target.in.programs.script(s.Source)) })
	}
}

func (c *call) enableRuntime() (fields, error) {
	for _, f := range c.allFrames() {
		for _, x := range f.contexts {
			c.tell("Runtime.executionContextCreated", x.created())
		}
	}
	return nil, nil
}

func (c *call) createWorld(params struct{ FrameID, WorldName string }) (fields, error) {
	f, err := c.frameByID(params.FrameID)
	if err != nil {
		return nil, err
	}
	if params.WorldName == "" {
		params.WorldName = c.in.newName()
	}
	return fields{"executionContextId": f.context(params.WorldName).id}, nil
}

// addInitScript takes the identifier that the host has added.
func (c *call) addInitScript(s initScript) (fields, error) {
	c.initScripts = append(c.initScripts, s)
	for _, f := range c.allFrames() {
		if s.RunImmediately && f.isShown {
			f.runInitScript(s)
		}
	}
	return fields{"identifier": s.Identifier}, nil
}

func (c *call) removeInitScript(params struct{ Identifier string }) (fields, error) {
	i := slices.IndexFunc(c.initScripts, func(s initScript) bool { return s.Identifier == params.Identifier })
	if i < 0 {
		return nil, refusal("Script not found")
	}
	c.initScripts = slices.Delete(c.initScripts, i, i+1)
	return nil, nil
}

func (x *context) bind(b binding) {
	if b.ExecutionContextName != nil && *b.ExecutionContextName != x.name || b.ExecutionContextID != 0 && b.ExecutionContextID != x.id {
		return
	}
	t := x.frame.target
	x.world().Bind(b.Name, func(payload string) {
		if slices.ContainsFunc(t.bindings, func(live binding) bool { return live.Name == b.Name }) {
			t.emit("Runtime.bindingCalled", fields{"name": b.Name, "payload": payload, "executionContextId": x.id})
		}
	})
}

func (c *call) addBinding(b binding) (fields, error) {
	if b.ExecutionContextID != 0 && c.contexts[b.ExecutionContextID] == nil {
		return nil, refusal("Cannot find context with specified id")
	}
	c.bindings = append(c.bindings, b)
	for _, x := range c.contexts {
		x.bind(b)
	}
	return nil, nil
}

func (c *call) removeBinding(params struct{ Name string }) (fields, error) {
	c.bindings = slices.DeleteFunc(c.bindings, func(b binding) bool { return b.Name == params.Name })
	return nil, nil
}
