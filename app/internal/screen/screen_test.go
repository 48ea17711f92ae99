package screen

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"descry/models/modelstest"
)

func TestTargets(t *testing.T) {
	for text, want := range map[string]Target{
		"Window": {Kind: Window}, "-1920, 0, 800, 600": {Kind: Rectangle, Area: image.Rect(-1920, 0, -1120, 600)},
		"rectangle": {}, "1,2,3": {}, "0,0,0,5": {}, "0,0,-5,5": {}, "0,0,x,5,5": {}, "0,0,99999999,5": {},
	} {
		if got, err := ParseTarget(text); got != want || (err != nil) != (want == Target{}) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestOnlyARealAndSettledChangeIsDescribed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	slide := func(text string) modelstest.Page { return modelstest.NewPage(t, 1280, 720).Write(80, 80, 32, text) }
	const first, second = "Plans for the spring", "Plans for the spring\nRepaint the harbour wall"
	choose := func(frame, from int) string { return []string{first, second}[min(1, frame/from)] }
	for name, test := range map[string]struct {
		frame func(int) modelstest.Page
		want  []int
	}{
		"a caret and a clock": {func(i int) modelstest.Page {
			return slide(first).Fill(image.Rect(500, 80, 500+i%2*2, 115), color.Black).Write(1200, 690, 14, "10:0"+string(rune('0'+i%10)))
		}, []int{0}},
		"one more line": {func(i int) modelstest.Page { return slide(choose(i, 5)) }, []int{0, 7}},
		"a flash": {func(i int) modelstest.Page {
			return slide(first).Fill(image.Rect(0, 0, map[int]int{5: 1280}[i], 720), color.Black)
		}, []int{0}},
		"a line that slides in": {func(i int) modelstest.Page { return slide(first).Write(max(80, 1680-200*i), 300, 32, second) }, []int{0, 10}},
		"a slide beside a video": {func(i int) modelstest.Page {
			page := slide(choose(i, 12))
			for x := 960; x < 1280; x += 40 {
				page.Fill(image.Rect(x, 0, x+40, 180), color.Gray{uint8(random.UintN(256))})
			}
			return page
		}, []int{0, 14}},
	} {
		var frames change
		var described []int
		for i := range 24 {
			if describe, _ := frames.next(test.frame(i).NRGBA); describe {
				described = append(described, i)
			}
		}
		if !slices.Equal(described, test.want) {
			t.Errorf("%s is described at %v, want %v", name, described, test.want)
		}
	}
}
