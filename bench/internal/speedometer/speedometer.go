// Package speedometer names the workloads in a checkout of WebKit/Speedometer.
package speedometer

import "strings"

// Suites are those that are measured. Each takes a cold page from its first request to the summary.
var Suites = strings.Fields(`TodoMVC-JavaScript-ES5 TodoMVC-WebComponents TodoMVC-React-Complex-DOM TodoMVC-Angular-Complex-DOM
	TodoMVC-Vue TodoMVC-jQuery TodoMVC-Svelte-Complex-DOM TodoMVC-Lit-Complex-DOM NewsSite-Next NewsSite-Nuxt Editor-CodeMirror
	Editor-TipTap Charts-observable-plot Charts-chartjs React-Stockcharts-SVG Perf-Dashboard`)

// Finished is a selector that matches once a suite has given a valid result.
const Finished = "[data-visible-section=summary] #summary.valid"

// Path is that of the page which runs a suite once.
func Path(suite string) string {
	return "/index.html?suites=" + suite + "&iterationCount=1&startAutomatically"
}
