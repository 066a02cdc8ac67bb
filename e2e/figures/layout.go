package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
)

// mode is a way of laying out children. Each of its lists is a choice of declarations, between bars.
type mode struct{ container, child []string }

var modes = []mode{
	{child: []string{"|margin-inline:auto|margin-block:24px 12px|margin-bottom:-7px|display:inline-block;vertical-align:top"}},
	{[]string{"display:flow-root"}, []string{"float:left|float:right|float:left;clear:left|clear:both|overflow:hidden|"}},
	{
		[]string{"position:relative", "height:180px|min-height:90px"},
		[]string{"|position:relative;top:6px;left:-9px|position:absolute;inset:12px 10%|position:absolute;right:0;bottom:25%|position:absolute"},
	},
	{
		[]string{
			"display:flex", "|flex-direction:row-reverse|flex-direction:column", "|flex-wrap:wrap", "|gap:6px 14px",
			"|justify-content:center|justify-content:flex-end|justify-content:space-between|justify-content:space-around",
			"|align-items:center|align-items:flex-start|align-items:flex-end",
		},
		[]string{"|flex:1|flex:3 2 80px|flex:none", "||order:1|align-self:flex-end|margin-right:auto"},
	},
	{
		[]string{
			"display:grid", "|gap:12px", "|align-items:center|align-items:end",
			"grid-template-columns:2fr 3fr|grid-template-columns:auto 160px 1fr|grid-template-columns:30% minmax(0,1fr)|" +
				"grid-template-columns:repeat(auto-fit,minmax(180px,1fr))",
		},
		[]string{"||grid-row:span 2|grid-column:span 2|grid-column:1/-1", "||justify-self:end"},
	},
}

var anyBox = []string{
	"||width:150px|width:35%|width:calc(60% - 3em)|max-width:280px|min-width:90px",
	"||padding:6px 10px|border:3px solid|padding:9px;box-sizing:border-box|margin:5px",
}

// randomPage is a tree of boxes without text, so that fonts can move nothing.
func randomPage(seed uint64) string {
	const maxDepth = 3
	random := rand.New(rand.NewPCG(seed, 0))
	var page strings.Builder
	var addBox func(depth int, within mode)
	addBox = func(depth int, within mode) {
		own, children := mode{container: []string{"min-height:18px|min-height:44px|height:30px"}}, 0
		if depth == 0 || depth < maxDepth && random.IntN(3) == 0 {
			own, children = modes[random.IntN(len(modes))], 2+random.IntN(3)
		}
		page.WriteString(`<div style="`)
		for _, list := range slices.Concat(anyBox, within.child, own.container) {
			choices := strings.Split(list, "|")
			page.WriteString(choices[random.IntN(len(choices))] + ";")
		}
		page.WriteString(`">`)
		for range children {
			addBox(depth+1, own)
		}
		page.WriteString("</div>")
	}
	page.WriteString(`<!doctype html><body style="margin:0;line-height:0">`)
	addBox(0, modes[0])
	return page.String()
}

type box [4]float64 // x, y, width and height

func boxesOf(b browser, url string) (boxes []box, err error) {
	const measure = `[...document.querySelectorAll("div")].map(e => e.getBoundingClientRect()).map(r => [r.x, r.y, r.width, r.height])`
	if err := b.open(url, true); err != nil {
		return nil, err
	}
	err = b.eval(measure, &boxes)
	return boxes, err
}

// firstDifference describes the first box that is more than a pixel out, or is empty.
func firstDifference(got, want []box) string {
	if len(got) != len(want) {
		return fmt.Sprintf("it has %d boxes, and %d in Chromium", len(got), len(want))
	}
	for i := range want {
		for part := range want[i] {
			if math.Abs(got[i][part]-want[i][part]) > 1 {
				return fmt.Sprintf("div %d is at %v, and at %v in Chromium", i, got[i], want[i])
			}
		}
	}
	return ""
}

func measureLayout(out io.Writer, ours, theirs browser, trees int) error {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seed, _ := strconv.ParseUint(r.URL.Path[1:], 10, 64)
		_, _ = io.WriteString(w, randomPage(seed))
	}))
	defer site.Close()
	agreeing, boxes := 0, 0
	for seed := range trees {
		url := fmt.Sprint(site.URL, "/", seed)
		want, err := boxesOf(theirs, url)
		if err != nil {
			return err
		}
		boxes += len(want)
		got, err := boxesOf(ours, url)
		difference := firstDifference(got, want)
		if err != nil {
			difference = err.Error()
		}
		if difference == "" {
			agreeing++
		} else {
			_, _ = fmt.Fprintf(out, "tree %d: %s\n  %s\n", seed, difference, randomPage(uint64(seed)))
		}
	}
	_, err := fmt.Fprintf(out, "%d of %d trees have every box within 1 px (%d boxes)\n", agreeing, trees, boxes)
	return err
}
