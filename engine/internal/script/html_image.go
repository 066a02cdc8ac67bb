package script

import (
	"strconv"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
)

// imageRequest is the state of an img that script cares about. Others are not fetched.
type imageRequest struct {
	url           string
	transfer      *page.Transfer
	serial        int
	failedURL     string // an error handler that sets the same source again would never end
	loading       bool
	broken        bool
	image         *assets.Image
	width, height int
	awaiting      []promise
	release       func() // the load event of its document, which waits for it under a debugger
}

func (request *imageRequest) stopDelaying() {
	if request.release != nil {
		request.release()
	}
}

func (r *realm) wantImage(n *dom.Node) *imageRequest {
	state := r.stateOf(n)
	if state.image == nil {
		state.image = new(imageRequest)
		r.loadImage(n)
	}
	return state.image
}

// loadImage is https://html.spec.whatwg.org/#update-the-image-data.
func (r *realm) loadImage(n *dom.Node) {
	request := r.stateOf(n).image
	request.transfer.Abort()
	request.stopDelaying()
	*request = imageRequest{serial: request.serial + 1, failedURL: request.failedURL, awaiting: request.awaiting, loading: infra.Trim(n.Attr("src")+n.Attr("srcset")) != "", broken: true}
	serial := request.serial
	if request.loading && r.engine.listener != nil && n.IsConnected() && n.Doc == r.doc {
		request.release = r.frame.DelayLoad()
	}
	// Script may go on to set crossOrigin, or another source.
	r.frame.Post(func() {
		url, _ := assets.Source(n)
		switch {
		case serial != request.serial:
		case !request.loading || r.page.FrameOf(n.Doc) == nil:
			request.stopDelaying()
		case url != "" && url == request.failedURL:
			request.loading = false
			request.stopDelaying()
			r.run(func() { r.settleDecodes(request) })
		case url == "":
			r.imageArrived(n, &resource.Response{Error: "invalid URL"})
		default:
			wanted := resource.Request{URL: url, Destination: resource.ForImage, ReferrerPolicy: n.Attr("referrerpolicy")}
			wanted.Mode, wanted.Credentials = resource.CrossOrigin(n)
			request.url, request.transfer = url, r.frame.Fetch(wanted, func(response *resource.Response) { r.imageArrived(n, response) }, nil)
		}
	})
}

func (r *realm) imageArrived(n *dom.Node, response *resource.Response) {
	request := r.stateOf(n).image
	if store := r.page.Assets(n.Doc); store != nil {
		request.image = store.Add(request.url, response)
	}
	if request.loading, request.broken = false, request.image == nil; !request.broken {
		_, density := assets.Source(n)
		size := request.image.Size
		request.width, request.height = int(either(size.Width < 0, 300, size.Width)/density), int(either(size.Height < 0, 150, size.Height)/density)
	}
	request.stopDelaying()
	request.failedURL = either(request.broken, request.url, "")
	r.run(func() { r.settleDecodes(request) })
	boundTo(n).fire(either(request.broken, "error", "load"))
}

func (r *realm) settleDecodes(request *imageRequest) {
	for _, p := range request.awaiting {
		if request.broken {
			p.reject(r.exception("EncodingError", "the image cannot be decoded"))
		} else {
			p.resolve(undefined)
		}
	}
	request.awaiting = nil
}

func (r *realm) defineImage(c nodes) {
	defineImagePosition(c)
	c.flag("complete", func(n *dom.Node) bool { return !r.wantImage(n).loading }, nil)
	c.text("currentSrc", func(n *dom.Node) string { return r.wantImage(n).url }, nil)
	for name, natural := range map[string]func(*dom.Node) int{
		"width":  func(n *dom.Node) int { return r.wantImage(n).width },
		"height": func(n *dom.Node) int { return r.wantImage(n).height },
	} {
		c.integer(camelCase("natural-"+name), natural, nil)
		c.integer(name, func(n *dom.Node) int {
			if stated, ok := infra.ParseInteger(n.Attr(name)); ok && stated >= 0 {
				return stated
			}
			return natural(n)
		}, func(n *dom.Node, size int) { n.SetAttr(name, strconv.Itoa(max(size, 0))) })
	}
	c.method("decode", 0, func(n *dom.Node, _ args) Value {
		request, p := r.wantImage(n), r.newPromise()
		if request.awaiting = append(request.awaiting, p); !request.loading {
			r.settleDecodes(request)
		}
		return p.value()
	})
}
