package picture

import (
	"image"
	"image/color"

	"github.com/disintegration/imaging"
	managed "github.com/kovidgoyal/imaging"
	"github.com/kovidgoyal/imaging/prism/meta/autometa"
	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// shrinkInSRGB applies a file's colour profile. As in viewers, one that cannot be used leaves the colours as they are stored.
func shrinkInSRGB(decoded image.Image, c content) *image.NRGBA {
	profile := profileOf(c)
	if _, inked := decoded.(*image.CMYK); inked && profile != nil && profile.Header.DataColorSpace == icc.ColorSpaceCMYK {
		return shrink(inSRGB(decoded, profile))
	}
	small := shrink(decoded)
	if profile == nil || profile.Header.DataColorSpace != icc.ColorSpaceRGB || !matters(small, profile) {
		return small
	}
	return imaging.Clone(inSRGB(small, profile))
}

func profileOf(c content) (profile *icc.Profile) {
	defer func() { _ = recover() }()
	if metadata, _, err := autometa.Load(c.reader()); err == nil && metadata != nil {
		profile, _ = metadata.ICCProfile()
	}
	return profile
}

func inSRGB(stored image.Image, profile *icc.Profile) image.Image {
	converted, err := managed.ConvertToSRGB(profile, managed.Relative, true, stored)
	if err != nil {
		return stored
	}
	return converted
}

// matters is false if a thumbnail hardly changes. Most phones' photos have a profile, and converting one takes as long as a caption.
func matters(stored *image.NRGBA, profile *icc.Profile) bool {
	const side, unnoticed = 16, 24
	before := imaging.Resize(stored, side, side, imaging.NearestNeighbor)
	after := inSRGB(imaging.Clone(before), profile)
	var squares int
	for i := range side * side {
		a, b := before.NRGBAAt(i%side, i/side), color.NRGBAModel.Convert(after.At(i%side, i/side)).(color.NRGBA)
		for _, gap := range []int{int(a.R) - int(b.R), int(a.G) - int(b.G), int(a.B) - int(b.B)} {
			squares += gap * gap
		}
	}
	return squares > side*side*unnoticed*unnoticed
}
