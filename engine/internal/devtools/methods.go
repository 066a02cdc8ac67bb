package devtools

import (
	"encoding/json"
	"sync"
)

type handler func(*call) (fields, error)

// with reads a handler's parameters.
func with[Params any](handle func(*call, Params) (fields, error)) handler {
	return func(c *call) (fields, error) {
		var params Params
		if err := json.Unmarshal(c.Params, &params); err != nil && len(c.Params) > 0 {
			return nil, refusal("Invalid parameters: " + err.Error())
		}
		return handle(c, params)
	}
}

// inTurn has nothing to do but to be answered after what came before it. The host acts on the answer.
func inTurn(*call) (fields, error) { return nil, nil }

var methods = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		"h5i.commit": with((*call).commit),

		"Page.enable":                              inTurn,
		"Page.setLifecycleEventsEnabled":           with((*call).enableLifecycle),
		"Page.getFrameTree":                        (*call).frameTree,
		"Page.getResourceTree":                     (*call).frameTree,
		"Page.navigate":                            with((*call).navigateFrame),
		"Page.setDocumentContent":                  with((*call).setContent),
		"Page.createIsolatedWorld":                 with((*call).createWorld),
		"Page.addScriptToEvaluateOnNewDocument":    with((*call).addInitScript),
		"Page.removeScriptToEvaluateOnNewDocument": with((*call).removeInitScript),
		"Page.handleJavaScriptDialog":              with((*call).answerDialog),
		"Page.getLayoutMetrics":                    (*call).layoutMetrics,
		"Page.captureScreenshot":                   with((*call).screenshot),
		"Page.startScreencast":                     with((*call).startScreencast),
		"Page.stopScreencast":                      (*call).stopScreencast,
		"Page.screencastFrameAck":                  (*call).acknowledgeFrame,

		"Emulation.setDeviceMetricsOverride":          with((*call).setDensity),
		"Emulation.clearDeviceMetricsOverride":        with((*call).setDensity),
		"Emulation.setDefaultBackgroundColorOverride": with((*call).setBackground),

		"Emulation.setEmulatedMedia":         with((*call).emulateMedia),
		"Emulation.setTouchEmulationEnabled": with((*call).emulateTouch),
		"CSS.getComputedStyleForNode":        with((*call).computedStyle),

		"Runtime.enable":             (*call).enableRuntime,
		"Runtime.evaluate":           with((*call).evaluate),
		"Runtime.callFunctionOn":     with((*call).callFunction),
		"Runtime.awaitPromise":       with((*call).awaitPromise),
		"Runtime.getProperties":      with((*call).properties),
		"Runtime.releaseObject":      with((*call).releaseObject),
		"Runtime.releaseObjectGroup": with((*call).releaseGroup),
		"Runtime.addBinding":         with((*call).addBinding),
		"Runtime.removeBinding":      with((*call).removeBinding),

		"DOM.getDocument":                     with((*call).document),
		"DOM.describeNode":                    with((*call).describeNode),
		"DOM.resolveNode":                     with((*call).resolveNode),
		"DOM.requestNode":                     with((*call).requestNode),
		"DOM.requestChildNodes":               with((*call).requestChildren),
		"DOM.pushNodesByBackendIdsToFrontend": with((*call).pushNodes),
		"DOM.getFrameOwner":                   with((*call).frameOwner),
		"DOM.getOuterHTML":                    with((*call).outerHTML),
		"DOM.getAttributes":                   with((*call).attributes),
		"DOM.setAttributeValue":               with((*call).changeAttribute),
		"DOM.removeAttribute":                 with((*call).changeAttribute),
		"DOM.querySelector":                   with((*call).queryFirst),
		"DOM.querySelectorAll":                with((*call).queryAll),
		"DOM.performSearch":                   with((*call).search),
		"DOM.getSearchResults":                with((*call).searchResults),
		"DOM.discardSearchResults":            with((*call).discardSearch),
		"DOM.focus":                           with((*call).focus),
		"DOM.setFileInputFiles":               with((*call).setFiles),
		"DOM.getBoxModel":                     with((*call).boxModel),
		"DOM.getContentQuads":                 with((*call).contentQuads),
		"DOM.getNodeForLocation":              with((*call).nodeAt),
		"DOM.scrollIntoViewIfNeeded":          with((*call).scrollIntoView),

		"DOMSnapshot.captureSnapshot": with((*call).snapshot),
		"Accessibility.getFullAXTree": with((*call).accessibilityTree),
		"Accessibility.queryAXTree":   with((*call).queryAccessibility),

		"Input.dispatchMouseEvent": with((*call).mouse),
		"Input.dispatchTouchEvent": with((*call).touch),
		"Input.dispatchKeyEvent":   with((*call).key),
		"Input.dispatchDragEvent":  with((*call).drag),
		"Input.insertText":         with((*call).insertText),
		"Input.setInterceptDrags":  with((*call).interceptDrags),
	}
})
