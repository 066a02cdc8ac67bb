package script

import (
	"cmp"
	"runtime"
	"strings"

	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

func (r *realm) defineNavigator(c services) {
	agent, language := r.page.Config.UserAgent, cmp.Or(r.page.Config.Language, "en-US")
	var languages []Value
	for tag := range strings.SplitSeq(language, ",") {
		tag, _, _ = strings.Cut(tag, ";")
		languages = append(languages, str(strings.TrimSpace(tag)))
	}
	for _, f := range [...]field{
		{"userAgent", str(agent)}, {"appVersion", str(strings.TrimPrefix(agent, "Mozilla/"))}, {"appName", str("Netscape")},
		{"appCodeName", str("Mozilla")}, {"product", str("Gecko")}, {"productSub", str("20030107")}, {"vendor", str("")}, {"vendorSub", str("")},
		{"platform", str(either(runtime.GOOS == "darwin", "MacIntel", "Linux x86_64"))},
		{"language", languages[0]}, {"languages", r.helper("freeze", r.array(languages...))},
		{"onLine", boolean(true)}, {"cookieEnabled", boolean(true)}, {"webdriver", boolean(true)}, {"pdfViewerEnabled", boolean(false)},
		{"hardwareConcurrency", integer(1)}, {"doNotTrack", null},
		{"plugins", r.fixedList("PluginArray")}, {"mimeTypes", r.fixedList("MimeTypeArray")},
	} {
		c.fixed(f.name, f.value)
	}
	for name, class := range map[string]string{"clipboard": "Clipboard", "permissions": "Permissions", "userActivation": "UserActivation",
		"geolocation": "Geolocation", "locks": "LockManager", "storage": "StorageManager"} {
		c.attribute(name, func(*eventTarget) Value { return r.service(class) }, nil)
	}
	c.integer("maxTouchPoints", func(*eventTarget) int { return r.page.TouchPoints() }, nil)
	c.method("javaEnabled", 0, func(*eventTarget, args) Value { return boolean(false) })
	c.method("sendBeacon", 1, func(_ *eventTarget, a args) Value {
		request := resource.Request{Method: "POST", URL: r.resolve(a.str(0), "TypeError"), Mode: "cors", Credentials: "include"}
		if !isNullish(a.at(1)) {
			var contentType string
			if request.Body, contentType = r.extractBody(a.at(1)); contentType != "" {
				request.Headers = resource.Headers{{Name: "content-type", Value: contentType}}
			}
		}
		r.frame.Fetch(request, func(*resource.Response) {}, nil)
		return boolean(true)
	})
}

// defineGeolocation answers as for a person who has refused to be located.
func (r *realm) defineGeolocation(c services) {
	const permissionDenied = 1
	refuse := func(a args) {
		r.callable(a.at(0))
		onError := a.at(1)
		r.page.Note(note.Note{Kind: note.PositionRefused})
		r.post(func() {
			r.callback(onError, nil, r.data("GeolocationPositionError", integer(permissionDenied), str("User denied Geolocation")))
		})
	}
	c.action("getCurrentPosition", 1, func(_ *eventTarget, a args) { refuse(a) })
	c.method("watchPosition", 1, func(_ *eventTarget, a args) Value {
		refuse(a)
		r.lastTimer++
		return integer(r.lastTimer)
	})
	c.action("clearWatch", 1, func(*eventTarget, args) {}) // a refusal has ended each
}

func definePositionError(m members) {
	defineData("code message")(m)
	m.constants(1, "PERMISSION_DENIED POSITION_UNAVAILABLE TIMEOUT")
}

// definePluginArray is for lists that are always empty.
func (r *realm) definePluginArray(c class[*valueList]) {
	r.defineValueList(c)
	c.method("namedItem", 1, func(*valueList, args) Value { return null })
}

func (r *realm) definePermissions(c services) {
	c.async("query", 1, func(_ *eventTarget, a args) Value {
		name, status := a.options(0).strOr("name", ""), r.wrap("EventTarget", new(eventTarget))
		put(status, "name", str(name))
		put(status, "state", str(either(strings.HasPrefix(name, "clipboard-"), "granted", "denied")))
		return status
	})
}

// defineStorageManager promises nothing lasting, since storage ends with the session unless that is restored.
func (r *realm) defineStorageManager(c services) {
	c.async("persist", 0, func(*eventTarget, args) Value { return boolean(false) })
	c.alias("persisted", "persist")
	c.async("estimate", 0, func(*eventTarget, args) Value {
		return r.record(field{"quota", integer(indexedQuota)}, field{"usage", integer(r.databases().Size())})
	})
}

func (r *realm) defineUserActivation(c services) {
	c.flag("isActive", func(*eventTarget) bool { return r.page.IsActive() }, nil)
	c.flag("hasBeenActive", func(*eventTarget) bool { return r.page.HasBeenActive() }, nil)
}

func (r *realm) defineVisualViewport(c services) {
	c.handlers("resize scroll")
	c.fixed("scale", integer(1))
	c.fixed("offsetLeft", integer(0))
	c.fixed("offsetTop", integer(0))
	for name, source := range map[string]string{"width": "innerWidth", "height": "innerHeight", "pageLeft": "scrollX", "pageTop": "scrollY"} {
		c.attribute(name, func(*eventTarget) Value { return r.object.Get(source) }, nil)
	}
}

func (r *realm) defineScreen(c services) {
	orientation, wide := r.wrap("EventTarget", new(eventTarget)), r.page.Config.Width > r.page.Config.Height
	put(orientation, "type", str(either(wide, "landscape-primary", "portrait-primary")))
	put(orientation, "angle", integer(0))
	c.fixed("orientation", orientation)
	c.fixed("colorDepth", integer(24))
	c.fixed("pixelDepth", integer(24))
	width := func(*eventTarget) int { return r.page.Config.Width }
	height := func(*eventTarget) int { return r.page.Config.Height }
	c.integer("width", width, nil)
	c.integer("availWidth", width, nil)
	c.integer("height", height, nil)
	c.integer("availHeight", height, nil)
}
