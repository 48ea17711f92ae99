package things

import (
	"cmp"
	"context"
	"image"
	"slices"

	"descry/captioner"
	"descry/captioner/internal/phrase"
)

// The cosines at which a picture looks like a thing. Two dogs of a breed are more alike than two bags, so a pet needs more.
const (
	likePet       = 0.895
	likeBelonging = 0.86
	// sureMargin more, and it is that thing.
	sureMargin = 0.02
)

const (
	// A window must stand out by leastPromise to be looked at closely, and then come within closer of the threshold to be zoomed into again.
	leastPromise = 0.22
	closer       = 0.13
	// mostLooks bounds the time that a search adds to a description.
	mostLooks = 4
	// smallestSide, in pixels, is where too little is left to recognise.
	smallestSide = 40
)

// Sighting is a thing that is in a picture.
type Sighting struct {
	*Thing
	// Box is the whole picture's unless Part is true.
	Box  image.Rectangle
	Part bool
	// Sure is false near the threshold.
	Sure bool

	margin float64
	seen   Vector
}

// sought is a thing that can be recognised.
type sought struct {
	*Thing
	mean *Vector
}

// compare takes the nearest of a scene's larger views, which leaves out some background.
func (s sought) compare(views []captioner.View) Sighting {
	whole, found := views[0].Box, Sighting{Thing: s.Thing, margin: -1, seen: *views[0].Vector}
	if found.seen.nearest(s.Others) > max(found.seen.cosine(s.mean), found.seen.nearest(s.Photos)) {
		return found
	}
	threshold := map[bool]float64{true: likePet, false: likeBelonging}[s.Pet]
	for _, view := range views {
		if 4*area(view.Box) >= area(whole) {
			found.margin = max(found.margin, (*Vector)(view.Vector).cosine(s.mean)-threshold)
		}
	}
	found.Sure = found.margin >= sureMargin
	return found
}

// promising returns the window that is most like the thing, once what all windows share is set aside.
func (s sought) promising(views []captioner.View, typical *Vector) (box image.Rectangle, promise float64) {
	var own Vector
	shared := float32(s.mean.cosine(typical))
	for i := range own {
		own[i] = s.mean[i] - shared*typical[i]
	}
	direction := meanOf([]Vector{own})
	for _, view := range views[1:] {
		if cosine := direction.cosine((*Vector)(view.Vector)); cosine > promise && min(view.Box.Dx(), view.Box.Dy()) >= smallestSide {
			box, promise = view.Box, cosine
		}
	}
	return box, promise
}

func area(box image.Rectangle) int { return box.Dx() * box.Dy() }

// search is one picture's.
type search struct {
	scene   *captioner.Scene
	typical *Vector
	all     []sought
	found   []Sighting
	looks   int
}

// Look returns the things that are in a picture: the whole, or a part of it. It needs the sorter, unless nothing has been taught.
func (b *Book) Look(ctx context.Context, scene *captioner.Scene) ([]Sighting, error) {
	s := search{scene: scene}
	for i, thing := range b.Things {
		if thing.Lacks() == 0 {
			s.all = append(s.all, sought{&b.Things[i], meanOf(thing.Photos)})
		}
	}
	if s.all == nil {
		return nil, nil
	}
	views, typical, err := scene.Views(ctx)
	if err != nil {
		return nil, err
	}
	s.typical = (*Vector)(typical)
	// What the user has said is not in this picture is in no part of it.
	s.all = slices.DeleteFunc(s.all, func(one sought) bool { return (*Vector)(views[0].Vector).nearest(one.Others) > samePhoto })
	s.judge(views, views[0].Box)
	// A whole picture that is nearly a pet shows a look-alike, and each zoom would be one more chance to mistake it.
	s.all = slices.DeleteFunc(s.all, func(one sought) bool {
		return one.Pet && (*Vector)(views[0].Vector).cosine(one.mean) > likePet-2*sureMargin
	})
	promises := map[*Thing]float64{}
	for _, one := range s.all {
		_, promises[one.Thing] = one.promising(views, s.typical)
	}
	slices.SortStableFunc(s.all, func(a, b sought) int { return cmp.Compare(promises[b.Thing], promises[a.Thing]) })
	for i := 0; i < len(s.all) && err == nil; i++ {
		err = s.pursue(ctx, s.all[i], views, image.Point{})
	}
	return s.found, err
}

// pursue zooms in on a thing for as long as that brings it closer. The views are of a part of the picture, from corner.
func (s *search) pursue(ctx context.Context, wanted sought, views []captioner.View, corner image.Point) error {
	box, promise := wanted.promising(views, s.typical)
	if box = box.Add(corner); promise < leastPromise || s.looks == mostLooks || s.rules(wanted.Thing, box) {
		return nil
	}
	s.looks++
	inner, _, err := s.scene.Within(box).Views(ctx)
	if err != nil {
		return err
	}
	s.judge(inner, box)
	if margin := wanted.compare(inner).margin; margin < -closer || margin <= wanted.compare(views).margin {
		return nil
	}
	return s.pursue(ctx, wanted, inner, box.Min)
}

// rules reports whether what has been found rules out a thing in a box: it is already named, or a thing of its kind is there.
func (s *search) rules(thing *Thing, box image.Rectangle) bool {
	return slices.ContainsFunc(s.found, func(other Sighting) bool {
		alike := other.Pet && thing.Pet || other.Noun == thing.Noun
		return other.Thing == thing || alike && 2*area(other.Box.Intersect(box)) > min(area(box), area(other.Box))
	})
}

// judge names at most one thing in a box: the nearest.
func (s *search) judge(views []captioner.View, box image.Rectangle) {
	best, rival := Sighting{margin: -1}, -1.0
	for _, one := range s.all {
		if next := one.compare(views); next.margin > best.margin {
			best, rival = next, best.margin
		} else {
			rival = max(rival, next.margin)
		}
	}
	if best.margin >= 0 && !s.rules(best.Thing, box) {
		best.Box, best.Part, best.Sure = box, box != s.scene.Image().Rect, best.Sure && best.margin-rival >= sureMargin/2
		s.found = append(s.found, best)
	}
}

// Into puts the name in a caption, if it is sure which words there mean this thing.
func (s Sighting) Into(caption string) (string, bool) {
	if !s.Sure || s.Part {
		return caption, false
	}
	return phrase.Named(caption, s.Name, s.Noun)
}

// MentionedIn reports whether a caption names one thing of its kind.
func (s Sighting) MentionedIn(caption string) bool { return phrase.Mentions(caption, s.Noun) }

// Deny records that a picture does not show a thing, and nor do those that are more like it than like the thing.
func (b *Book) Deny(ctx context.Context, scene *captioner.Scene, name string) (*Thing, error) {
	thing, err := b.Find(name)
	if err != nil {
		return nil, err
	}
	views, _, err := scene.Views(ctx)
	if err != nil {
		return nil, err
	}
	found, err := b.Look(ctx, scene)
	whole := Vector(*views[0].Vector)
	for _, one := range found {
		if one.Thing == thing && one.Part {
			thing.Others = append(thing.Others, one.seen)
		}
	}
	if whole.nearest(thing.Others) <= samePhoto {
		thing.Others = append(thing.Others, whole)
	}
	thing.Others = thing.Others[max(0, len(thing.Others)-MostPhotos):]
	thing.Photos = slices.DeleteFunc(thing.Photos, func(taught Vector) bool { return taught.cosine(&whole) > samePhoto })
	return thing, err
}
