package captioner

import (
	"context"
	"errors"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"descry/models"
	"descry/models/modelstest"
)

func describe(t *testing.T, scene *Scene, request Request) (parts []Part) {
	t.Helper()
	for part, err := range scene.Describe(t.Context(), request) {
		modelstest.Must(t, err)
		parts = append(parts, part)
	}
	return parts
}

func TestTheDefaultModel(t *testing.T) {
	model, err := Open(t.Context(), modelstest.Store(t, models.DefaultCaptioner), Options{Device: "cpu"})
	modelstest.Must(t, err)
	defer func() { modelstest.Must(t, model.Close()) }()
	cat, err := imaging.Open(modelstest.Root("assets", "samples", "cat.jpg"))
	modelstest.Must(t, err)

	t.Run("gives a caption and different alternatives", func(t *testing.T) {
		got, _ := describe(t, model.Look(cat), Request{Alternatives: 2})[0].(Caption)
		if !strings.Contains(got.Text, "cat") || len(got.Alternatives) == 0 || slices.Contains(got.Alternatives, got.Text) || got.Confidence <= 0.1 || got.Confidence >= 1 {
			t.Errorf("%+v", got)
		}
	})
	t.Run("is not shown a flat picture", func(t *testing.T) {
		red := color.NRGBA{R: 200, A: 255}
		scene := model.Look(imaging.New(64, 48, red))
		if got, _ := describe(t, scene, Request{})[0].(Blank); got.Colour != red || scene.encoded != nil {
			t.Errorf("%+v", got)
		}
	})
	t.Run("stops when cancelled, and works afterwards", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		scene := model.Look(cat)
		go cancel()
		if _, err := scene.Caption(ctx, Request{}); !errors.Is(err, context.Canceled) {
			t.Errorf("the error is %v", err)
		}
		if got, err := scene.Caption(t.Context(), Request{}); !strings.Contains(got.Text, "cat") {
			t.Errorf("%+v, %v", got, err)
		}
	})
}

func TestOneDarkPixelIsNotBlank(t *testing.T) {
	page := imaging.Paste(imaging.New(200, 200, color.White), imaging.New(1, 1, color.Black), image.Pt(150, 199))
	if _, flat := flatColour(page); flat {
		t.Error("it was called blank")
	}
}

func TestTidy(t *testing.T) {
	for _, test := range []struct {
		text     string
		finished bool
		want     string
	}{
		{"In this image we can see a dog. It is brown.", true, "A dog."},
		{"The picture shows éclairs", true, "Éclairs."},
		{"A sign for St. John St. in the snow.", true, "A sign for St. John St. in the snow."},
		{"Apples, pears, plums, and fi", false, "Apples, pears, plums."},
		{`A sign that says "Stop."`, true, `A sign that says "Stop."`},
		{"...", true, ""},
	} {
		if got := tidy(test.text, test.finished); got != test.want {
			t.Errorf("%q gives %q, want %q", test.text, got, test.want)
		}
	}
}
