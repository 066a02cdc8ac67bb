package script

import (
	"strings"
	"sync"
)

// interfaceTable returns each interface, written "Name" or "Name < Parent", with what defines its
// members. Those of events and elements come from eventKinds and elements.txt.
func interfaceTable() map[string]func(members) {
	return map[string]func(members){
		"DOMException":         of((*realm).defineDOMException),
		"WeakRef":              of((*realm).defineWeakRef),
		"FinalizationRegistry": of((*realm).defineFinalizationRegistry),

		"WebAssembly.Module":   of((*realm).defineWasmModule),
		"WebAssembly.Instance": of((*realm).defineWasmInstance),
		"WebAssembly.Memory":   of((*realm).defineWasmMemory),
		"WebAssembly.Table":    of((*realm).defineWasmTable),
		"WebAssembly.Global":   of((*realm).defineWasmGlobal),
		"WebAssembly.Tag":      of((*realm).defineWasmTag),

		"EventTarget":               of((*realm).defineEventTarget),
		"Event":                     of((*realm).defineEvent),
		"Touch":                     of((*realm).defineTouch),
		"TouchList":                 of((*realm).defineValueList),
		"AbortController":           of((*realm).defineAbortController),
		"AbortSignal < EventTarget": of((*realm).defineAbortSignal),

		"Node < EventTarget":                    of((*realm).defineNode),
		"Attr < Node":                           of((*realm).defineAttr),
		"CharacterData < Node":                  of((*realm).defineCharacterData),
		"Text < CharacterData":                  of((*realm).defineText),
		"CDATASection < Text":                   nil,
		"Comment < CharacterData":               of((*realm).defineComment),
		"ProcessingInstruction < CharacterData": of((*realm).defineProcessingInstruction),
		"DocumentType < Node":                   of((*realm).defineDocumentType),
		"DocumentFragment < Node":               of((*realm).defineDocumentFragment),
		"ShadowRoot < DocumentFragment":         of((*realm).defineShadowRoot),
		"Document < Node":                       of((*realm).defineDocument),
		"HTMLDocument < Document":               nil,
		"XMLDocument < Document":                nil,
		"DOMImplementation":                     of((*realm).defineDOMImplementation),
		"DOMParser":                             of((*realm).defineDOMParser),
		"XMLSerializer":                         of((*realm).defineXMLSerializer),

		"CanvasRenderingContext2D": of((*realm).defineContext2D),
		"CanvasGradient":           of((*realm).defineGradient),
		"CanvasPattern":            nil,
		"Path2D":                   of((*realm).definePath2D),
		"ImageData":                of((*realm).defineImageData),

		"NodeList":                 of((*realm).defineNodeList),
		"RadioNodeList < NodeList": of((*realm).defineRadioNodeList),
		"HTMLCollection":           of((*realm).defineHTMLCollection),
		"HTMLFormControlsCollection < HTMLCollection": nil,
		"HTMLOptionsCollection < HTMLCollection":      of((*realm).defineOptionsCollection),
		"NamedNodeMap":                                of((*realm).defineNamedNodeMap),
		"DOMTokenList":                                of((*realm).defineDOMTokenList),
		"DOMStringMap":                                nil,

		"MutationObserver":            of((*realm).defineMutationObserver),
		"MutationRecord":              of((*realm).defineMutationRecord),
		"NodeFilter":                  of((*realm).defineNodeFilter),
		"TreeWalker":                  of((*realm).defineTreeWalker),
		"NodeIterator":                of((*realm).defineNodeIterator),
		"AbstractRange":               of((*realm).defineAbstractRange),
		"Range < AbstractRange":       of((*realm).defineRange),
		"StaticRange < AbstractRange": of((*realm).defineStaticRange),
		"CaretPosition":               of((*realm).defineCaretPosition),
		"Selection":                   of((*realm).defineSelection),
		"XPathEvaluator":              of((*realm).defineXPathEvaluator),
		"XPathExpression":             of((*realm).defineXPathExpression),
		"XPathResult":                 of((*realm).defineXPathResult),
		"CustomElementRegistry":       of((*realm).defineCustomElementRegistry),
		"ElementInternals":            of((*realm).defineElementInternals),
		"CustomStateSet":              of((*realm).defineCustomStateSet),
		"ValidityState":               of((*realm).defineValidityState),
		"FormData":                    of((*realm).defineFormData),

		"CSSStyleDeclaration":          of((*realm).defineCSSStyleDeclaration),
		"StyleSheet":                   of((*realm).defineStyleSheet),
		"CSSStyleSheet < StyleSheet":   of((*realm).defineCSSStyleSheet),
		"StyleSheetList":               of((*realm).defineValueList),
		"MediaList":                    of((*realm).defineMediaList),
		"MediaQueryList < EventTarget": of((*realm).defineMediaQueryList),
		"CSSRuleList":                  of((*realm).defineCSSRuleList),

		"Animation < EventTarget":   of((*realm).defineAnimation),
		"KeyframeEffect":            of((*realm).defineKeyframeEffect),
		"DocumentTimeline":          of((*realm).defineTimeline),
		"DOMRectReadOnly":           of((*realm).defineRect),
		"DOMRect < DOMRectReadOnly": of((*realm).defineRect),
		"DOMRectList":               of((*realm).defineValueList),
		"IntersectionObserver":      of((*realm).defineIntersectionObserver),
		"IntersectionObserverEntry": defineData("target time rootBounds boundingClientRect intersectionRect isIntersecting intersectionRatio"),
		"ResizeObserver":            of((*realm).defineResizeObserver),
		"ResizeObserverEntry":       defineData("target contentRect borderBoxSize contentBoxSize devicePixelContentBoxSize"),
		"ResizeObserverSize":        defineData("inlineSize blockSize"),

		"Window < EventTarget":                  of((*realm).defineWindow),
		"BarProp":                               of((*realm).defineBar),
		"Location":                              nil,
		"History":                               of((*realm).defineHistory),
		"Navigator":                             of((*realm).defineNavigator),
		"Clipboard < EventTarget":               of((*realm).defineClipboard),
		"ClipboardItem":                         of((*realm).defineClipboardItem),
		"Permissions":                           of((*realm).definePermissions),
		"UserActivation":                        of((*realm).defineUserActivation),
		"FontFace":                              of((*realm).defineFontFace),
		"FontFaceSet < EventTarget":             of((*realm).defineFontFaceSet),
		"VisualViewport < EventTarget":          of((*realm).defineVisualViewport),
		"DataTransfer":                          of((*realm).defineDataTransfer),
		"PluginArray":                           of((*realm).definePluginArray),
		"MimeTypeArray":                         of((*realm).definePluginArray),
		"DataTransferItemList":                  of((*realm).defineTransferItems),
		"DataTransferItem":                      of((*realm).defineTransferItem),
		"TextTrackList < EventTarget":           of((*realm).defineTextTracks),
		"Geolocation":                           of((*realm).defineGeolocation),
		"GeolocationPositionError":              definePositionError,
		"Screen":                                of((*realm).defineScreen),
		"Storage":                               of((*realm).defineStorage),
		"Crypto":                                of((*realm).defineCrypto),
		"SubtleCrypto":                          of((*realm).defineSubtleCrypto),
		"CryptoKey":                             of((*realm).defineCryptoKey),
		"LockManager":                           of((*realm).defineLockManager),
		"Lock":                                  of((*realm).defineLock),
		"StorageManager":                        of((*realm).defineStorageManager),
		"Performance < EventTarget":             of((*realm).definePerformance),
		"PerformanceEntry":                      of((*realm).definePerformanceEntry),
		"PerformanceMark < PerformanceEntry":    nil,
		"PerformanceMeasure < PerformanceEntry": nil,
		"PerformanceTiming":                     of((*realm).defineLegacyTiming),
		"PerformanceNavigation":                 of((*realm).defineLegacyNavigation),
		"PerformanceObserver":                   of((*realm).definePerformanceObserver),
		"PerformanceObserverEntryList":          of((*realm).definePerformanceEntryList),
		"MessageChannel":                        of((*realm).defineMessageChannel),
		"MessagePort < EventTarget":             of((*realm).defineMessagePort),
		"BroadcastChannel < EventTarget":        of((*realm).defineBroadcastChannel),

		"PerformanceNavigationTiming < PerformanceEntry": of((*realm).defineNavigationTiming),

		"Worker < EventTarget":                           of((*realm).defineWorker),
		"WorkerGlobalScope < EventTarget":                nil,
		"DedicatedWorkerGlobalScope < WorkerGlobalScope": nil,
		"WorkerLocation":                                 of((*realm).defineWorkerLocation),

		"IDBFactory":                     of((*realm).defineDatabaseFactory),
		"IDBDatabase < EventTarget":      of((*realm).defineDatabase),
		"IDBTransaction < EventTarget":   of((*realm).defineTransaction),
		"IDBRequest < EventTarget":       of((*realm).defineDatabaseRequest),
		"IDBOpenDBRequest < IDBRequest":  func(m members) { m.handlers("blocked upgradeneeded") },
		"IDBObjectStore":                 of((*realm).defineObjectStore),
		"IDBIndex":                       of((*realm).defineIndex),
		"IDBCursor":                      of((*realm).defineCursor),
		"IDBCursorWithValue < IDBCursor": of((*realm).defineCursorWithValue),
		"IDBKeyRange":                    of((*realm).defineKeyRange),
		"DOMStringList":                  of((*realm).defineStringList),

		"URL":                      of((*realm).defineURL),
		"URLSearchParams":          of((*realm).defineURLSearchParams),
		"TextEncoder":              of((*realm).defineTextEncoder),
		"TextDecoder":              of((*realm).defineTextDecoder),
		"Blob":                     of((*realm).defineBlob),
		"File < Blob":              of((*realm).defineFile),
		"FileList":                 of((*realm).defineValueList),
		"FileReader < EventTarget": of((*realm).defineFileReader),
		"Headers":                  of((*realm).defineHeaders),
		"Request":                  of((*realm).defineRequest),
		"Response":                 of((*realm).defineResponse),
		"URLPattern":               of((*realm).defineURLPattern),
		"CacheStorage":             of((*realm).defineCacheStorage),
		"Cache":                    of((*realm).defineCache),
		"XMLHttpRequestEventTarget < EventTarget":          of((*realm).defineXHREventTarget),
		"XMLHttpRequestUpload < XMLHttpRequestEventTarget": nil,
		"XMLHttpRequest < XMLHttpRequestEventTarget":       of((*realm).defineXHR),
		"WebSocket < EventTarget":                          of((*realm).defineWebSocket),
		"EventSource < EventTarget":                        of((*realm).defineEventSource),
	}
}

// elementMembers returns what defines the members that an element's interface has beyond those that it reflects.
func elementMembers() map[string]func(*realm, nodes) {
	return map[string]func(*realm, nodes){
		"Element":                  (*realm).defineElement,
		"HTMLElement":              (*realm).defineHTMLElement,
		"MathMLElement":            (*realm).defineStyledElement,
		"SVGElement":               (*realm).defineSVGElement,
		"SVGGraphicsElement":       (*realm).defineSVGGraphics,
		"SVGGeometryElement":       (*realm).defineSVGGeometry,
		"SVGTextContentElement":    (*realm).defineSVGText,
		"SVGSVGElement":            (*realm).defineSVGRoot,
		"SVGMarkerElement":         (*realm).defineSVGMarker,
		"SVGFEDropShadowElement":   (*realm).defineSVGBlur,
		"SVGFEGaussianBlurElement": (*realm).defineSVGBlur,
		"SVGStyleElement":          (*realm).defineSheetOwner,
		"HTMLAnchorElement":        (*realm).defineAnchor,
		"HTMLAreaElement":          (*realm).defineHyperlink,
		"HTMLBaseElement":          (*realm).defineBase,
		"HTMLBodyElement":          (*realm).defineBody,
		"HTMLButtonElement":        (*realm).defineControl,
		"HTMLCanvasElement":        (*realm).defineCanvas,
		"HTMLDataListElement":      (*realm).defineDataList,
		"HTMLDialogElement":        (*realm).defineDialog,
		"HTMLFieldSetElement":      (*realm).defineFieldSet,
		"HTMLFormElement":          (*realm).defineForm,
		"HTMLFrameElement":         (*realm).defineFrameElement,
		"HTMLFrameSetElement":      (*realm).defineBody,
		"HTMLIFrameElement":        (*realm).defineFrameElement,
		"HTMLImageElement":         (*realm).defineImage,
		"HTMLInputElement":         (*realm).defineInput,
		"HTMLLabelElement":         (*realm).defineLabel,
		"HTMLLegendElement":        (*realm).defineLegend,
		"HTMLLinkElement":          (*realm).defineSheetOwner,
		"HTMLMapElement":           (*realm).defineMap,
		"HTMLMediaElement":         (*realm).defineMedia,
		"HTMLMeterElement":         (*realm).defineMeter,
		"HTMLObjectElement":        (*realm).defineControl,
		"HTMLOptionElement":        (*realm).defineOption,
		"HTMLOutputElement":        (*realm).defineOutput,
		"HTMLProgressElement":      (*realm).defineProgress,
		"HTMLScriptElement":        (*realm).defineScript,
		"HTMLSelectElement":        (*realm).defineSelect,
		"HTMLSlotElement":          (*realm).defineSlot,
		"HTMLStyleElement":         (*realm).defineSheetOwner,
		"HTMLTableCellElement":     (*realm).defineTableCell,
		"HTMLTableElement":         (*realm).defineTable,
		"HTMLTableRowElement":      (*realm).defineTableRow,
		"HTMLTableSectionElement":  (*realm).defineTableSection,
		"HTMLTemplateElement":      (*realm).defineTemplate,
		"HTMLTextAreaElement":      (*realm).defineTextArea,
		"HTMLTitleElement":         (*realm).defineTitle,
		"HTMLVideoElement":         (*realm).defineVideo,
	}
}

var definitions = sync.OnceValue(func() map[string]*definition {
	all := map[string]*definition{"": nil}
	named := func(name string) *definition {
		if _, found := all[name]; !found {
			all[name] = &definition{name: name}
		}
		return all[name]
	}
	add := func(name, parent string, define func(members)) {
		named(name).parent, named(name).define = named(parent), define
	}
	for heading, define := range interfaceTable() {
		name, parent, _ := strings.Cut(heading, " < ")
		add(name, parent, define)
	}
	for _, table := range [...]map[string]func(members){geometryInterfaces(), svgInterfaces(), navigationInterfaces(), ruleInterfaces()} {
		for heading, define := range table {
			name, parent, _ := strings.Cut(heading, " < ")
			add(name, parent, define)
		}
	}
	for _, kind := range eventKinds {
		add(kind.name, kind.parent, of((*realm).defineEventKind))
	}
	special := elementMembers()
	for name, kind := range elements().kinds {
		add(name, kind.parent, of(func(r *realm, c nodes) {
			if r.reflectListed(c); strings.HasPrefix(name, "HTML") {
				r.htmlConstructor(c)
			}
			defineSVGConstants(c)
			if special[name] != nil {
				special[name](r, c)
			}
		}))
	}
	delete(all, "")
	return all
})
