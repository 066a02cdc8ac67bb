package cdp

import (
	"sync"

	"h5i.dev/h5i/broker/internal/verb"
)

// noEffect answers a method whose effect does not exist here. docs/cdp.md lists them.
func noEffect(*command) (fields, error) { return nil, nil }

// browserMethods are those that need no page.
var browserMethods = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		"Browser.getVersion":          (*command).browserVersion,
		"Browser.close":               (*command).closeBrowser,
		"Browser.getWindowForTarget":  (*command).windowBounds,
		"Browser.getWindowBounds":     (*command).windowBounds,
		"Browser.setWindowBounds":     noEffect,
		"Browser.resetPermissions":    noEffect,
		"Browser.setDownloadBehavior": with((*command).setDownloadBehavior),
		"Browser.cancelDownload":      noEffect,

		"Target.createBrowserContext":  with((*command).createContext),
		"Target.disposeBrowserContext": with((*command).disposeContext),
		"Target.getBrowserContexts":    (*command).listContexts,
		"Target.createTarget":          with((*command).createTarget),
		"Target.closeTarget":           with((*command).closeTarget),
		"Target.activateTarget":        with((*command).activateTarget),
		"Target.getTargets":            with((*command).listTargets),
		"Target.getTargetInfo":         with((*command).targetInfo),
		"Target.setDiscoverTargets":    with((*command).discoverTargets),
		"Target.setAutoAttach":         with((*command).setAutoAttach),
		"Target.attachToTarget":        with((*command).attachToTarget),
		"Target.attachToBrowserTarget": (*command).attachToBrowser,
		"Target.detachFromTarget":      with((*command).detachFromTarget),

		"Runtime.runIfWaitingForDebugger": (*command).resume,

		"Storage.getCookies":         with((*command).allCookies),
		"Storage.setCookies":         with((*command).setCookies),
		"Storage.clearCookies":       with((*command).clearCookies),
		"Storage.clearDataForOrigin": with((*command).clearOrigin),

		"Security.setIgnoreCertificateErrors": with((*command).ignoreCertificates),
	}
})

// pageMethods are those of a page target. Each that can act on a page passes the gate, here or in its handler.
var pageMethods = sync.OnceValue(func() map[string]handler {
	forward := (*command).forward
	methods := map[string]handler{
		"Page.enable":                              (*command).enablePage,
		"Page.setLifecycleEventsEnabled":           with((*command).enableLifecycle),
		"Page.setInterceptFileChooserDialog":       with((*command).interceptChooser),
		"Page.navigate":                            with((*command).navigate),
		"Page.reload":                              as("reload", verb.Acts, (*command).reload),
		"Page.navigateToHistoryEntry":              as("navigate", verb.Acts, with((*command).traverse)),
		"Page.stopLoading":                         as("stop", verb.Acts, (*command).stopLoading),
		"Page.getNavigationHistory":                (*command).history,
		"Page.bringToFront":                        with((*command).activateTarget),
		"Page.close":                               with((*command).closeTarget),
		"Page.setDocumentContent":                  as("eval", verb.Acts, forward),
		"Page.addScriptToEvaluateOnNewDocument":    as("eval", verb.Acts, with((*command).addInitScript)),
		"Page.removeScriptToEvaluateOnNewDocument": with((*command).removeInitScript),
		"Page.handleJavaScriptDialog":              as("dialog", verb.Acts, forward),
		"Page.captureScreenshot":                   as("screenshot", verb.Reads, forward),
		"Page.startScreencast":                     as("screencast", verb.Reads, (*command).startScreencast),
		"Page.stopScreencast":                      (*command).stopScreencast,
		"Page.setDownloadBehavior":                 with((*command).setDownloadBehavior),

		"Runtime.enable":         (*command).enableInTurn,
		"Runtime.evaluate":       as("eval", verb.Acts, forward),
		"Runtime.callFunctionOn": as("eval", verb.Acts, forward),
		"Runtime.addBinding":     as("eval", verb.Acts, with((*command).addBinding)),
		"Runtime.removeBinding":  with((*command).removeBinding),

		"DOM.getDocument":            (*command).enableInTurn,
		"DOM.setAttributeValue":      as("eval", verb.Acts, forward),
		"DOM.removeAttribute":        as("eval", verb.Acts, forward),
		"DOM.focus":                  as("focus", verb.Acts, forward),
		"DOM.scrollIntoViewIfNeeded": as("scroll", verb.Acts, forward),
		"DOM.setFileInputFiles":      as("upload", verb.Acts, with((*command).setFiles)),

		"Input.dispatchMouseEvent": with((*command).mouse),
		"Input.dispatchTouchEvent": as("click", verb.Acts, forward),
		"Input.dispatchKeyEvent":   as("press", verb.Acts, forward),
		"Input.dispatchDragEvent":  as("drag", verb.Acts, forward),
		"Input.insertText":         as("type", verb.Acts, forward),
		"Input.setInterceptDrags":  (*command).forwardAndKeep,

		"Network.setCacheDisabled":         with((*command).disableCache),
		"Network.clearBrowserCache":        (*command).clearCache,
		"Network.setExtraHTTPHeaders":      with((*command).setExtraHeaders),
		"Network.setUserAgentOverride":     with((*command).setUserAgent),
		"Network.emulateNetworkConditions": with((*command).setConditions),
		"Network.getResponseBody":          with((*command).responseBody),
		"Network.getRequestPostData":       with((*command).requestBody),
		"Network.getCookies":               with((*command).pageCookies),
		"Network.getAllCookies":            with((*command).allCookies),
		"Network.setCookie":                with((*command).setCookie),
		"Network.setCookies":               with((*command).setCookies),
		"Network.deleteCookies":            with((*command).deleteCookies),
		"Network.clearBrowserCookies":      with((*command).clearCookies),

		"Fetch.enable":           with((*command).intercept),
		"Fetch.disable":          (*command).stopIntercepting,
		"Fetch.continueRequest":  with((*command).continueRequest),
		"Fetch.fulfillRequest":   with((*command).fulfillRequest),
		"Fetch.failRequest":      with((*command).failRequest),
		"Fetch.continueWithAuth": with((*command).continueWithAuth),

		"Emulation.setDeviceMetricsOverride":          with((*command).setMetrics),
		"Emulation.clearDeviceMetricsOverride":        with((*command).setMetrics),
		"Emulation.setDefaultBackgroundColorOverride": (*command).forwardAndKeep,
		"Emulation.setEmulatedMedia":                  (*command).forwardAndKeep,
		"Emulation.setUserAgentOverride":              with((*command).setUserAgent),
		"Emulation.setLocaleOverride":                 with((*command).setLocale),
		"Emulation.setTimezoneOverride":               with((*command).setTimeZone),
		"Emulation.setTouchEmulationEnabled":          (*command).forwardAndKeep,
		"Emulation.setScriptExecutionDisabled":        with((*command).disableScript),
	}
	// These only read, or keep the client's own names for things.
	for _, name := range []string{
		"Page.getFrameTree", "Page.getResourceTree", "Page.createIsolatedWorld", "Page.getLayoutMetrics", "Page.screencastFrameAck",
		"Runtime.awaitPromise", "Runtime.getProperties", "Runtime.releaseObject", "Runtime.releaseObjectGroup",
		"DOM.describeNode", "DOM.resolveNode", "DOM.requestNode", "DOM.requestChildNodes", "DOM.pushNodesByBackendIdsToFrontend",
		"DOM.getFrameOwner", "DOM.getOuterHTML", "DOM.getAttributes", "DOM.querySelector", "DOM.querySelectorAll",
		"DOM.performSearch", "DOM.getSearchResults", "DOM.discardSearchResults",
		"DOM.getBoxModel", "DOM.getContentQuads", "DOM.getNodeForLocation",
		"DOMSnapshot.captureSnapshot", "Accessibility.getFullAXTree", "Accessibility.queryAXTree", "CSS.getComputedStyleForNode",
	} {
		methods[name] = forward
	}
	for _, domain := range []string{"Page", "Runtime", "DOM", "DOMSnapshot", "Accessibility", "CSS", "Network", "Log", "Inspector"} {
		if methods[domain+".enable"] == nil {
			methods[domain+".enable"] = (*command).enable
		}
		methods[domain+".disable"] = (*command).disable
	}
	for _, name := range []string{
		"Audits.enable", "Audits.disable", "Performance.enable", "Performance.disable", "Page.setFontFamilies", "Page.setBypassCSP",
		"Network.setBypassServiceWorker", "Emulation.setFocusEmulationEnabled",
	} {
		methods[name] = noEffect
	}
	return methods
})
