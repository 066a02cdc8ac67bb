// Command image writes h5i's OCI image as one tar file, with no container engine. The same input always gives the same bytes.
//
//	go run ./deploy/image -version 1.2.0 -out h5i.oci.tar amd64=path/to/h5i arm64=path/to/h5i
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// user is the one that images with no shell commonly run as.
const user = 65532

const stateDir = "/var/lib/h5i"

// epoch is the time of everything in the image.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	version := flag.String("version", "", "the image's tag")
	out := flag.String("out", "", "the file to write")
	license := flag.String("license", "LICENSE", "h5i's licence")
	flag.Parse()
	if err := run(*version, *out, *license, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(version, out, license string, binaries []string) error {
	if version == "" || out == "" || len(binaries) == 0 {
		return errors.New("it takes -version, -out, and ARCH=BINARY for each architecture")
	}
	base, err := baseLayer(license)
	if err != nil {
		return err
	}
	platforms := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, pair := range binaries {
		architecture, path, _ := strings.Cut(pair, "=")
		platform := v1.Platform{OS: "linux", Architecture: architecture}
		image, err := imageFor(platform, version, base, path)
		if err != nil {
			return err
		}
		platforms = mutate.AppendManifests(platforms, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return write(platforms, "localhost/h5i:"+strings.ReplaceAll(version, "+", "_"), out) // a tag cannot have a plus
}

func imageFor(platform v1.Platform, version string, base v1.Layer, binary string) (v1.Image, error) {
	program, err := programLayer(binary)
	if err != nil {
		return nil, err
	}
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err = mutate.ConfigFile(image, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Created: v1.Time{Time: epoch}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/usr/local/bin/h5i"},
			User:       fmt.Sprint(user, ":", user),
			Env:        []string{"PATH=/usr/local/bin", "H5I_HOME=" + stateDir},
			WorkingDir: "/",
			Volumes:    map[string]struct{}{stateDir: {}}, // the one place that it writes to, so the root can be read-only
			Labels: map[string]string{
				"org.opencontainers.image.title": "h5i", "org.opencontainers.image.version": version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, base, program)
}

// write makes an OCI image layout, and packs it.
func write(platforms v1.ImageIndex, name, out string) error {
	dir, err := os.MkdirTemp("", "h5i-image")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	written, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	names := map[string]string{"org.opencontainers.image.ref.name": name, "io.containerd.image.name": name}
	if err := written.AppendIndex(platforms, layout.WithAnnotations(names)); err != nil {
		return err
	}
	files, err := filesUnder(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(out, pack(files), 0o644) //nolint:gosec // it is to be published
}
