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
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"descry/models"
	"descry/models/modelstest"
)

func open(t testing.TB, others ...string) *Captioner {
	t.Helper()
	model, err := Open(t.Context(), modelstest.Store(t, append(others, models.DefaultCaptioner)...), Options{Device: "cpu"})
	modelstest.Must(t, err)
	t.Cleanup(func() { modelstest.Must(t, model.Close()) })
	return model
}

// described returns the parts of one type.
func described[T Part](t testing.TB, scene *Scene, request Request) (parts []T) {
	t.Helper()
	for part, err := range scene.Describe(t.Context(), request) {
		modelstest.Must(t, err)
		if wanted, is := part.(T); is {
			parts = append(parts, wanted)
		}
	}
	return parts
}

func kindOf(t testing.TB, scene *Scene) Kind {
	t.Helper()
	kind, err := scene.Kind(t.Context())
	modelstest.Must(t, err)
	return kind
}

func ask(t testing.TB, scene *Scene, question string) Answer {
	t.Helper()
	answer, err := scene.Ask(t.Context(), question)
	modelstest.Must(t, err)
	return answer
}

func joined(lines ...Line) string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, strings.ReplaceAll(line.Text, "\t", " "))
	}
	return strings.Join(texts, " ")
}

func checkDetails(t *testing.T, scene *Scene) {
	t.Helper()
	// The wording, and so how much of it passes, varies with each CPU's rounding.
	all, checked := described[Detail](t, scene, Request{Full: true, Unchecked: true}), described[Detail](t, scene, Request{Full: true})
	if len(all) < 2 || len(checked) == 0 || !slices.Contains(all, checked[0]) || slices.ContainsFunc(checked, func(d Detail) bool { return speculation.MatchString(d.Text) }) {
		t.Errorf("%+v, of %+v", checked, all)
	}
}

func TestPhotos(t *testing.T) {
	model, cat := open(t, models.Sorter, modelstest.Reader), modelstest.Sample(t, "cat.jpg")
	scene := model.Look(cat)

	t.Run("get a caption and different alternatives", func(t *testing.T) {
		got := described[Caption](t, scene, Request{Alternatives: 2})[0]
		if !strings.Contains(got.Text, "cat") || len(got.Alternatives) == 0 || slices.Contains(got.Alternatives, got.Text) || got.Confidence <= 0.1 || got.Confidence >= 1 || got.Unsorted {
			t.Errorf("%+v", got)
		}
	})
	t.Run("get details on request", func(t *testing.T) { checkDetails(t, scene) })
	t.Run("take questions without being encoded again", func(t *testing.T) {
		seen := scene.sight
		for question, want := range map[string]Reply{
			"Is there a cat?": Yes, "is there a bus": No, "What colour is the dog?": Absent, "What animal is this?": Said, "What does the label say?": NotWritten,
		} {
			if got := ask(t, scene, question); got.Reply != want || scene.sight != seen {
				t.Errorf("%q: %+v", question, got)
			}
		}
	})
	t.Run("have their writing read, and not guessed", func(t *testing.T) {
		sign := model.Look(modelstest.NewPage(t, 640, 480).Paste(image.Rect(0, 0, 640, 480), "coffee.jpg").
			Fill(image.Rect(120, 370, 520, 450), color.White).Write(140, 380, 48, "CLOSED TODAY").NRGBA)
		caption, writing := described[Caption](t, sign, Request{}), described[Writing](t, sign, Request{})
		if len(caption) != 1 || strings.Contains(caption[0].Text, `"`) || len(writing) != 1 || joined(writing[0].Lines...) != "CLOSED TODAY" {
			t.Errorf("%+v, %+v", caption, writing)
		}
	})
	t.Run("that are blurred are said to be, and doubted", func(t *testing.T) {
		blurred := model.Look(imaging.Blur(cat, 5))
		if flaws := described[Flaw](t, blurred, Request{}); !slices.Equal(flaws, []Flaw{Blurred}) || !described[Caption](t, blurred, Request{})[0].Unsure {
			t.Error(flaws)
		}
	})
	t.Run("can be cancelled, and work afterwards", func(t *testing.T) {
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

func TestWhatIsNoSceneIsNeverCaptioned(t *testing.T) {
	page := func() modelstest.Page { return modelstest.NewPage(t, 800, 600) }
	for name, others := range map[string][]string{"PP-OCR": {models.Sorter, modelstest.Reader}, "Tesseract": {models.Sorter}, "no sorter": {}} {
		t.Run(name, func(t *testing.T) {
			model := open(t, others...)
			for name, test := range map[string]struct {
				picture *image.NRGBA
				want    Kind
			}{
				"a red screen": {imaging.New(64, 48, color.NRGBA{R: 200, A: 255}), KindBlank},
				"a speck":      {page().Fill(image.Rect(300, 200, 303, 203), color.Black).NRGBA, KindBlank},
				"one word":     {page().Write(350, 280, 18, "Welcome").NRGBA, KindText},
				"a button":     {modelstest.NewPage(t, 160, 70).Fill(image.Rect(20, 15, 140, 55), color.Gray{210}).Write(50, 23, 18, "Submit").NRGBA, KindText},
			} {
				scene := model.Look(test.picture)
				if captions := described[Caption](t, scene, Request{}); kindOf(t, scene) != test.want || captions != nil || scene.sight != nil {
					t.Errorf("%s is %s: %+v", name, kindOf(t, scene), captions)
				}
			}
			if len(others) == 0 && !described[Caption](t, model.Look(modelstest.Sample(t, "cat.jpg")), Request{})[0].Unsorted {
				t.Error("a caption does not say that it is unsorted")
			}
		})
	}
}

func TestPages(t *testing.T) {
	model := open(t, models.Sorter, modelstest.Reader)

	t.Run("give their heading, and answer with the line and its label", func(t *testing.T) {
		bill := model.Look(modelstest.Bill(t).NRGBA)
		if got := described[Document](t, bill, Request{})[0]; joined(got.Title...) != "Northern Water" || got.Whole {
			t.Errorf("%+v", got)
		}
		for question, want := range map[string]string{
			"How much do I owe?": "Amount due $84.17", "How much is the tax?": "Tax $7.02", "What is my account number?": "Account number 44718206",
			"What is the date?": "Bill date 12 March 2026", "What number do I call?": "Phone 555 010 4477", "What is the reference?": "Reference: KX-2291",
			"What is the wifi password?": "", "How much is the delivery?": "",
		} {
			if got := ask(t, bill, question); joined(slices.Concat(got.Passages...)...) != want || bill.sight != nil {
				t.Errorf("%q: %+v", question, got)
			}
		}
	})
	t.Run("have their pictures found and described", func(t *testing.T) {
		boxes := []image.Rectangle{image.Rect(40, 200, 400, 440), image.Rect(480, 200, 860, 450)}
		page := model.Look(modelstest.NewPage(t, 900, 520).Write(40, 20, 36, "Our week in pictures").
			Write(40, 100, 18, "Here are two of the photos that our readers sent to us this week.\nSend us your own, and we may print it.").
			Paste(boxes[0], "cat.jpg").Paste(boxes[1], "coffee.jpg").NRGBA)
		got := described[Figure](t, page, Request{})
		if len(got) != 2 || got[0].Box != boxes[0] || got[1].Box != boxes[1] || !strings.Contains(got[0].Caption.Text, "cat") || !strings.Contains(got[1].Caption.Text, "coffee") {
			t.Errorf("%s: %+v", kindOf(t, page), got)
		}
	})
	t.Run("that are charts give their labels and no values", func(t *testing.T) {
		chart := plot.New()
		chart.Title.Text, chart.X.Label.Text, chart.Y.Label.Text, chart.Legend.Top = "Rainfall by year", "Year", "Millimetres", true
		modelstest.Must(t, plotutil.AddLines(chart, "North", plotter.XYs{{X: 2000}, {X: 2010, Y: 30}, {X: 2020, Y: 90}}, "South", plotter.XYs{{X: 2000, Y: 40}, {X: 2020, Y: 10}}))
		canvas := vgimg.NewWith(vgimg.UseWH(400, 300), vgimg.UseDPI(150))
		chart.Legend.XOffs = -120
		chart.Draw(draw.Crop(draw.New(canvas), 10, -10, 10, -10))
		scene := model.Look(canvas.Image())
		got := described[Document](t, scene, Request{})[0]
		if c := got.Chart; c == nil || !slices.Equal(slices.Concat(c.Titles, c.Across.Names, c.Up.Names, c.Legend), []string{"Rainfall by year", "Year", "Millimetres", "North", "South"}) {
			t.Errorf("%+v, %+v", got, c)
		}
		if answer := ask(t, scene, "Did it rain more in the north in 2010?"); answer.Reply != Plotted {
			t.Errorf("%+v", answer)
		}
	})
}
