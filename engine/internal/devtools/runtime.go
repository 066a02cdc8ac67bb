package devtools

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/script"
	"h5i.dev/h5i/engine/internal/script/lower"
)

// held is an object that the client has a name for.
type held struct {
	value script.Value
	group string
}

// remoteObject is the protocol's Runtime.RemoteObject.
type remoteObject struct {
	script.Description
	Value    json.RawMessage `json:"value,omitempty"`
	ObjectID string          `json:"objectId,omitempty"`
	Preview  fields          `json:"preview,omitempty"`
}

// remote names an object for the client, or gives a primitive whole.
func (x *context) remote(value script.Value, group string) remoteObject {
	remote := remoteObject{Description: x.world().Describe(value)}
	switch _, isObject := value.(*goja.Object); {
	case isObject || remote.Type == "symbol":
		remote.ObjectID = x.uniqueID() + "." + strconv.FormatInt(x.frame.target.in.nextID(), 10)
		x.objects[remote.ObjectID] = held{value, group}
	case remote.Type != "undefined" && remote.Literal == "":
		remote.Value, _ = x.world().JSON(value) // which takes every primitive that is left
	}
	return remote
}

func (x *context) byValue(value script.Value) (remote remoteObject, err error) {
	if remote.Description = x.world().Describe(value); remote.Type != "undefined" && remote.Literal == "" {
		remote.Value, err = x.world().JSON(value)
	}
	if remote.ClassName != "" {
		remote.Description = script.Description{Type: remote.Type}
	}
	return remote, err
}

func (t *target) object(id string) (*context, held, error) {
	number, _, _ := strings.Cut(id, ".")
	contextID, _ := strconv.ParseInt(number, 10, 64)
	x := t.contexts[contextID]
	if x == nil {
		return nil, held{}, refusal("Cannot find context with specified id")
	}
	object, found := x.objects[id]
	if !found {
		return nil, held{}, refusal("Could not find object with given id")
	}
	return x, object, nil
}

// delivery is how the client wants a result.
type delivery struct {
	ReturnByValue, AwaitPromise bool
	ObjectGroup                 string
}

// run answers with what compute comes to, which may be in a later call.
func (c *call) run(x *context, how delivery, compute func(script.World) script.Value) (fields, error) {
	c.isDeferred, x.waiting[c] = true, true
	w := x.world()
	w.Run(func() script.Value { return compute(w) }, how.AwaitPromise, func(result script.Value, threw bool) {
		if !x.waiting[c] {
			return
		}
		switch {
		case threw:
			thrown := x.remote(result, how.ObjectGroup)
			c.finish(fields{"result": thrown, "exceptionDetails": x.exception(thrown, script.Place{})}, nil)
		case how.ReturnByValue:
			remote, err := x.byValue(result)
			c.finish(fields{"result": remote}, err)
		default:
			c.finish(fields{"result": x.remote(result, how.ObjectGroup)}, nil)
		}
		delete(x.waiting, c)
	})
	return nil, nil
}

func (c *call) evaluate(params struct {
	delivery
	Expression, UniqueContextID string
	ContextID                   int64
	ReplMode                    bool
}) (fields, error) {
	if params.UniqueContextID != "" {
		unique, _ := strconv.ParseInt(params.UniqueContextID, 10, 64)
		params.ContextID = cmp.Or(unique, -1)
	}
	x, err := c.contextByID(params.ContextID)
	if err != nil {
		return nil, err
	}
	params.AwaitPromise = params.AwaitPromise || params.ReplMode
	return c.run(x, params.delivery, func(w script.World) script.Value {
		if params.ReplMode {
			return w.Execute(lower.Console("<anonymous>", params.Expression))
		}
		return w.Execute(c.in.programs.script(params.Expression))
	})
}

// argument is the protocol's Runtime.CallArgument.
type argument struct {
	Value                         json.RawMessage
	UnserializableValue, ObjectID string
}

func (c *call) callFunction(params struct {
	delivery
	FunctionDeclaration, ObjectID string
	ExecutionContextID            int64
	Arguments                     []argument
}) (_ fields, err error) {
	var x *context
	this := held{value: goja.Undefined()}
	switch {
	case params.ObjectID != "":
		x, this, err = c.object(params.ObjectID)
	case params.ExecutionContextID != 0:
		x, err = c.contextByID(params.ExecutionContextID)
	default:
		err = refusal("Either objectId or executionContextId must be specified")
	}
	if err != nil {
		return nil, err
	}
	for _, a := range params.Arguments {
		if home, _, err := c.object(a.ObjectID); a.ObjectID != "" && home != x {
			return nil, cmp.Or(err, error(refusal("Argument should belong to the same JavaScript world as target object")))
		}
	}
	params.ObjectGroup = cmp.Or(params.ObjectGroup, this.group)
	return c.run(x, params.delivery, func(w script.World) script.Value {
		function := w.Execute(c.in.programs.script("(" + params.FunctionDeclaration + "\n)"))
		values := make([]script.Value, len(params.Arguments))
		for i, a := range params.Arguments {
			values[i] = x.valueOf(a)
		}
		return w.Call(function, this.value, values...)
	})
}

func (x *context) valueOf(a argument) script.Value {
	switch {
	case a.ObjectID != "":
		return x.objects[a.ObjectID].value
	case a.UnserializableValue != "":
		return x.world().Execute(x.frame.target.in.programs.script(a.UnserializableValue))
	case a.Value != nil:
		return x.world().ParseJSON(string(a.Value))
	}
	return goja.Undefined()
}

func (c *call) awaitPromise(params struct {
	delivery
	PromiseObjectID string
}) (fields, error) {
	x, promise, err := c.object(params.PromiseObjectID)
	if err != nil {
		return nil, err
	}
	params.AwaitPromise = true
	return c.run(x, params.delivery, func(script.World) script.Value { return promise.value })
}

func (c *call) properties(params struct {
	ObjectID                              string
	OwnProperties, AccessorPropertiesOnly bool
}) (fields, error) {
	x, object, err := c.object(params.ObjectID)
	if err != nil {
		return nil, err
	}
	all := []fields{}
	x.world().Do(func() {
		for _, p := range x.world().Properties(object.value, params.OwnProperties) {
			described := fields{
				"name": p.Name, "isOwn": p.IsOwn, "enumerable": p.Enumerable.Bool(), "configurable": p.Configurable.Bool(),
				"writable": p.Writable.Bool(),
			}
			if p.Value != nil && params.AccessorPropertiesOnly {
				continue
			}
			for name, value := range map[string]script.Value{"value": p.Value, "get": p.Getter, "set": p.Setter} {
				if value != nil {
					described[name] = x.remote(value, object.group)
				}
			}
			all = append(all, described)
		}
	})
	return fields{"result": all}, nil
}

func (c *call) releaseObject(params struct{ ObjectID string }) (fields, error) {
	x, _, err := c.object(params.ObjectID)
	if err == nil {
		delete(x.objects, params.ObjectID)
	}
	return nil, err
}

func (c *call) releaseGroup(params struct{ ObjectGroup string }) (fields, error) {
	for _, x := range c.contexts {
		for id, object := range x.objects {
			if object.group == params.ObjectGroup {
				delete(x.objects, id)
			}
		}
	}
	return nil, nil
}
