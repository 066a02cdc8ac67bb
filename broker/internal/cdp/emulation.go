package cdp

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
)

// The pages of a context share its viewport, user agent, language and time zone, since those of a site share a renderer.
// Only a popup has a size of its own.

func (c *command) windowBounds() (fields, error) {
	p := c.server.plan
	return fields{"windowId": 1, "bounds": fields{"left": 0, "top": 0, "width": p.Width, "height": p.Height, "windowState": "normal"}}, nil
}

func (c *command) setMetrics(params struct{ Width, Height int }) (fields, error) {
	p, t := c.server.plan, c.target
	number, popup := t.Tab, t.OpenedAs
	width, height := cmp.Or(params.Width, popup.Width, p.Width), cmp.Or(params.Height, popup.Height, p.Height)
	size, err := verb.ParseViewport(fmt.Sprintf("%dx%d", width, height))
	if err != nil {
		return nil, invalid("the viewport %v", err)
	}
	fitsAsPopup := popup.IsPopup && width <= p.Width && height <= p.Height
	if p.FixedViewport && size != [2]int{p.Width, p.Height} && !fitsAsPopup {
		return nil, verb.Errorf(verb.Refused, "the operator has fixed the viewport at %dx%d, with --viewport", p.Width, p.Height)
	}
	t.context.later(c, func(d *tab.Driver) {
		if popup.IsPopup {
			d.SetPopupSize(number, size)
		} else {
			d.SetViewport(size)
		}
	})
	return c.keepAs("metrics")
}

// takeEffect answers once the renderer has been told of a change to the emulation.
func (c *command) takeEffect() (fields, error) {
	return c.target.driveAndAnswer(c, nil, func(d *tab.Driver) error { return d.Command(nil) })
}

func (c *command) setUserAgent(params struct{ UserAgent, AcceptLanguage string }) (fields, error) {
	if !httpguts.ValidHeaderFieldValue(params.UserAgent + params.AcceptLanguage) {
		return nil, invalid("Invalid characters found in userAgent or acceptLanguage")
	}
	emulation := &c.target.context.emulation
	emulation.UserAgent = cmp.Or(params.UserAgent, c.server.plan.UserAgent())
	emulation.Language = cmp.Or(params.AcceptLanguage, emulation.Language)
	return c.takeEffect()
}

func (c *command) setLocale(params struct{ Locale string }) (fields, error) {
	if !httpguts.ValidHeaderFieldValue(params.Locale) {
		return nil, invalid("Invalid locale name")
	}
	language := strings.ReplaceAll(params.Locale, "_", "-")
	c.target.context.emulation.Language = cmp.Or(language, c.server.plan.Args.Text(verb.ArgLanguage))
	return c.takeEffect()
}

func (c *command) setTimeZone(params struct{ TimezoneID string }) (fields, error) {
	name, data := params.TimezoneID, child.TimeZone(params.TimezoneID)
	if name == "" {
		name, data = child.LocalTimeZone()
	} else if data == nil && name != "UTC" {
		return nil, invalid("Invalid timezone ID: %.100s", name)
	}
	emulation := &c.target.context.emulation
	emulation.TimeZone, emulation.TimeZoneData = name, data
	return c.takeEffect()
}

func (c *command) disableScript(params struct{ Value bool }) (fields, error) {
	if params.Value {
		return nil, refuse("pages of h5i cdp always run their script; h5i browser open runs none by default")
	}
	return nil, nil
}
