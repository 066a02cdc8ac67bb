package cdp

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

func (c *command) setFiles(params struct{ Files []string }) (fields, error) {
	room := c.server.plan.Args.Size(verb.ArgMaxResponse)
	for _, path := range params.Files {
		file, err := c.server.readUpload(path, room)
		if err != nil {
			return nil, err
		}
		c.files, room = append(c.files, file), room-int64(len(file.Data))
	}
	// The records come first: once the renderer has a file, the page may send it.
	s := c.target.context.session
	for i, file := range c.files {
		if _, err := s.Record(receipt.Transfer{
			Cause: c.seq, Direction: receipt.Sent, Path: params.Files[i], URL: safetext.Clip(s.Cleaner().Record(c.target.URL), 2048),
			Size: int64(len(file.Data)), SHA256: files.Digest(file.Data),
		}); err != nil {
			return nil, err
		}
	}
	return c.forward()
}

func (s *Server) readUpload(path string, limit int64) (wire.File, error) {
	for _, guard := range s.uploads {
		file, err := guard.Read(filepath.Clean(path), limit)
		switch {
		case err == nil:
			return file, nil
		case errors.Is(err, files.ErrTooLarge):
			return file, verb.Errorf(verb.Limit, "%v; --max-response allows more", err)
		case !errors.Is(err, files.ErrRefused):
			return file, verb.AsError(err, verb.Usage)
		}
	}
	return wire.File{}, verb.Errorf(verb.Refused,
		"%.300s may not be uploaded: it is hidden, or in no folder that the operator named with --uploads", path)
}

type downloadBehavior struct {
	contextName
	Behavior, DownloadPath string
	EventsEnabled          bool
}

// setDownloadBehavior takes any folder, since clients name one before they know of a download. Saved judges it.
func (c *command) setDownloadBehavior(params downloadBehavior) (fields, error) {
	switch params.Behavior {
	case "default", "deny":
	case "allow", "allowAndName":
		if params.DownloadPath == "" {
			return nil, invalid("downloadPath not provided")
		}
	default:
		return nil, invalid("Invalid behavior")
	}
	id := c.defaultID
	if params.BrowserContextID != "" || c.target != nil {
		x, err := c.contextByID(params.BrowserContextID)
		if err != nil {
			return nil, err
		}
		id = x.id
	}
	c.downloads[id] = params
	c.from.enabled[downloadEvents] = c.from.enabled[downloadEvents] || params.EventsEnabled
	return nil, nil
}

// Saved is part of tab.Inspector. The session has the file already, and the client may get a copy.
func (x *browserContext) Saved(number int, url, name string, content []byte) {
	x.mu.Lock()
	defer x.mu.Unlock()
	t, id := x.targetOf(number), strings.ToLower(newID())
	guid := fmt.Sprintf("%s-%s-%s-%s-%s", id[:8], id[8:12], id[12:16], id[16:20], id[20:])
	if t.leaving != nil {
		t.leaving.isDownload = true
	}
	// A window that was opened only for the file is about to close, so the download is its opener's.
	if t.URL == "" && t.Opener != 0 {
		t = x.targetOf(t.Opener)
	}
	tell := func(event string, params fields) {
		t.emit("Page."+event, params)
		for _, a := range x.attachments {
			if a.enabled[downloadEvents] {
				a.emit("Browser."+event, params)
			}
		}
	}
	tell("downloadWillBegin", fields{"frameId": t.id, "guid": guid, "url": url, "suggestedFilename": filepath.Base("/" + name)})
	progress := fields{"guid": guid, "totalBytes": len(content), "receivedBytes": len(content), "state": "completed"}
	path, err := x.copyOut(guid, name, content)
	if err != nil {
		t.log("other", url, "h5i: the download was not handed over: "+err.Error())
		progress["state"] = "canceled"
	} else {
		progress["filePath"] = path
	}
	tell("downloadProgress", progress)
}

func (x *browserContext) copyOut(guid, name string, content []byte) (string, error) {
	wish := x.downloads[x.id]
	switch cmp.Or(wish.Behavior, "default") {
	case "default", "deny":
		return "", errors.New("the client has not asked for downloads")
	case "allowAndName":
		name = guid
	}
	for _, guard := range x.server.downloads {
		folder, err := guard.Folder(filepath.Clean(wish.DownloadPath))
		if err != nil {
			continue
		}
		note := receipt.Note{Cause: x.cause, Text: "the client is given a copy of the download, in " + safetext.Line(folder)}
		if _, err := x.session.Record(note); err != nil {
			return "", err
		}
		return files.Save(folder, name, content)
	}
	return "", fmt.Errorf("%s is in no folder that the operator named with --downloads", wish.DownloadPath)
}
