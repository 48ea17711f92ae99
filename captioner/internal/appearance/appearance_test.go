package appearance

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"descry/models/modelstest"
)

func painted(width, height int, level func(x, y int) int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.Set(x, y, color.Gray{uint8(min(255, max(0, level(x, y))))})
		}
	}
	return picture
}

func TestNoiseAndShadingOfAnyStrengthAreBlank(t *testing.T) {
	modelstest.Property(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		width, height := rapid.IntRange(100, 320).Draw(t, "width"), rapid.IntRange(100, 320).Draw(t, "height")
		base, slope, grain := rapid.IntRange(0, 200).Draw(t, "base"), rapid.IntRange(0, 50).Draw(t, "slope"), rapid.IntRange(0, 120).Draw(t, "grain")
		picture := painted(width, height, func(x, _ int) int { return base + slope*x/width + random.IntN(2*grain+1) - grain })
		if surface, _ := SurfaceOf(picture); surface == Varied {
			t.Fatal("it has something in it")
		}
	})
}

func TestWhatHasSomethingInItIsNotBlank(t *testing.T) {
	faint := modelstest.NewPage(t, 3000, 2000).Write(1500, 900, 12, "Yes").NRGBA
	dense := modelstest.NewPage(t, 300, 300)
	for y := 0; y < 300; y += 12 {
		dense.Write(-y%7, y, 11, "the quick brown fox jumps over the lazy dog and runs on and on")
	}
	for name, picture := range map[string]*image.NRGBA{
		"a faint word": imaging.AdjustContrast(faint, -85), "dense print": dense.NRGBA, "a photo": modelstest.Sample(t, "rocket.jpg"),
	} {
		if surface, _ := SurfaceOf(picture); surface != Varied {
			t.Errorf("%s is %v", name, surface)
		}
	}
}

func TestAnySizeIsSafe(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 1}, {1, 3000}, {3000, 2}, {9, 9}} {
		picture := painted(size.X, size.Y, func(x, y int) int { return (x*97 + y*53) % 256 })
		SurfaceOf(picture)
		FlawOf(picture)
		if found := Insets(picture); found != nil {
			t.Errorf("%v has the insets %v", size, found)
		}
	}
}

func TestFlaws(t *testing.T) {
	for _, name := range []string{"cat.jpg", "coffee.jpg"} {
		photo := modelstest.Sample(t, name)
		scaled := func(times, plus float64) *image.NRGBA {
			level := func(value uint8) uint8 { return uint8(min(255, float64(value)*times+plus)) }
			return imaging.AdjustFunc(photo, func(c color.NRGBA) color.NRGBA { return color.NRGBA{level(c.R), level(c.G), level(c.B), 255} })
		}
		for i, test := range []struct {
			photo *image.NRGBA
			want  Flaw
		}{{photo, None}, {scaled(0.12, 0), Dark}, {scaled(0.3, 195), WashedOut}, {imaging.Blur(photo, 4), Blurred}, {imaging.Blur(photo, 15), Blurred}} {
			if got := FlawOf(test.photo); got != test.want {
				t.Errorf("%s, case %d: %v, want %v", name, i, got, test.want)
			}
		}
	}
	if got := FlawOf(modelstest.Sample(t, "rocket.jpg")); got != None {
		t.Errorf("a night scene is %v", got)
	}
}

func TestInsetsAreFoundToThePixel(t *testing.T) {
	want := []image.Rectangle{image.Rect(451, 83, 851, 383), image.Rect(30, 405, 290, 580)}
	page := modelstest.NewPage(t, 900, 600).Write(30, 80, 14, "Some words beside a picture,\nand a line more of them.").
		Fill(image.Rect(0, 0, 900, 50), color.NRGBA{B: 200, A: 255}).Paste(want[0], "rocket.jpg").Paste(want[1], "cat.jpg")
	if got := Insets(page.NRGBA); !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestColoursThatAPictureHasAndLacks(t *testing.T) {
	page := modelstest.NewPage(t, 100, 100).Fill(image.Rect(0, 0, 100, 25), color.NRGBA{R: 200, G: 20, B: 40, A: 255}).NRGBA
	if red, blue, other := ShareOf(page, "red"), ShareOf(page, "blue"), ShareOf(page, "dog"); red != 0.25 || blue != 0 || other != 1 {
		t.Error(red, blue, other)
	}
}

func TestCutOff(t *testing.T) {
	const text = "Please take one tablet\nevery morning with food\nand never more than two\nwhatever else happens"
	lines := []image.Rectangle{image.Rect(0, 0, 300, 200)}
	if got := CutOff(modelstest.NewPage(t, 300, 200).Write(-37, 20, 24, text).NRGBA, lines); !slices.Equal(got, []string{"left"}) {
		t.Error(got)
	}
	if got := CutOff(modelstest.NewPage(t, 300, 200).Write(3, 20, 24, text).NRGBA, lines); got != nil {
		t.Error(got)
	}
}
