package verb

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Point returns an argument that is written X,Y, or nil if it was not given or is no point.
func (v Values) Point(arg Arg) *[2]float64 {
	const farthest = 1e6
	across, down, _ := strings.Cut(v.Text(arg), ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(across), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(down), 64)
	if reach := max(math.Abs(x), math.Abs(y)); errors.Join(errX, errY) != nil || math.IsNaN(reach) || reach > farthest {
		return nil
	}
	return &[2]float64{x, y}
}

func checkPoints(given Values, args ...Arg) error {
	for _, arg := range args {
		if given.Has(arg) && given.Point(arg) == nil {
			return fmt.Errorf("%s takes two numbers of pixels, such as 120,70, not %.80q", arg.Label(), given.Text(arg))
		}
	}
	return nil
}

// needsPlace is the rule of a verb that starts on its target, or at a point.
func needsPlace(name string, point Arg) func(Values) error {
	return func(given Values) error {
		if !given.Has(ArgPointed) && !given.Has(point) {
			return fmt.Errorf("%s needs TARGET: %s; or %s X,Y", name, ArgTarget.Help, point.Label())
		}
		return checkPoints(given, point)
	}
}

func checkDrag(given Values) error {
	if err := needsPlace("drag", ArgFrom)(given); err != nil {
		return err
	}
	if hasEnd := given.Has(ArgOnto) || given.Has(ArgTo); hasEnd == given.Has(ArgBy) {
		return errors.New("drag needs one place to end: a second target or --to X,Y, or else --by DX,DY")
	}
	return checkPoints(given, ArgTo, ArgBy)
}

func checkScroll(given Values) error { return checkPoints(given, ArgAt) }

func checkResize(given Values) error {
	if _, err := ParseViewport(given.Text(ArgSize)); err != nil {
		return fmt.Errorf("resize %w", err)
	}
	return nil
}

// ParseViewport reads a width and a height. Its error goes on from the name of what was given them.
func ParseViewport(text string) (size [2]int, err error) {
	const largest = 16384
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	size[0], _ = strconv.Atoi(width)
	size[1], _ = strconv.Atoi(height)
	if min(size[0], size[1]) < 1 || max(size[0], size[1]) > largest {
		return size, fmt.Errorf("takes a width and height from 1 to %d, such as 1280x720, not %q", largest, text)
	}
	return size, nil
}
