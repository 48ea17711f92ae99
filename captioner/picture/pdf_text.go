package picture

import (
	"image"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// lines returns the page's own text, in runs with no wide gap.
func (d document) lines(page requests.Page, whole image.Rectangle) (lines []Line, _ error) {
	text, err := d.GetPageTextStructured(&requests.GetPageTextStructured{Page: page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return nil, err
	}
	place, err := d.placer(page, whole)
	if err != nil {
		return nil, err
	}
	var run Line
	end := func() {
		if run.Text = strings.TrimSpace(run.Text); run.Text != "" && run.Box.Overlaps(whole) {
			lines = append(lines, run)
		}
		run = Line{}
	}
	for _, letter := range text.Chars {
		if strings.TrimSpace(letter.Text) == "" {
			if run.Text += " "; letter.Text == "\n" {
				end()
			}
			continue
		}
		box := place(letter.PointPosition)
		if reach := 3 * max(min(run.Box.Dx(), run.Box.Dy()), box.Dy()) / 2; !run.Box.Empty() && !box.Overlaps(run.Box.Inset(-reach)) {
			end()
		}
		const breakingHyphen = "\x02" // PDFium's mark for one at the end of a line
		if run.Text, run.Box = run.Text+strings.ReplaceAll(letter.Text, breakingHyphen, "-"), run.Box.Union(box); letter.Text == breakingHyphen {
			end()
		}
	}
	end()
	return lines, nil
}

// placer returns a function from points to pixels. A page may be turned or cropped, so PDFium is asked where three points land.
func (d document) placer(page requests.Page, whole image.Rectangle) (func(responses.CharPosition) image.Rectangle, error) {
	const far = 1000
	var known [3]complex128
	for i, from := range []complex128{0, far, far * 1i} {
		to, err := d.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: page, SizeX: whole.Dx(), SizeY: whole.Dy(), PageX: real(from), PageY: imag(from)})
		if err != nil {
			return nil, err
		}
		known[i] = complex(float64(int32(to.DeviceX)), float64(int32(to.DeviceY)))
	}
	at := func(x, y float64) image.Point {
		to := known[0] + (known[1]-known[0])*complex(x/far, 0) + (known[2]-known[0])*complex(y/far, 0)
		return image.Pt(int(real(to)), int(imag(to)))
	}
	return func(box responses.CharPosition) image.Rectangle {
		return image.Rectangle{at(box.Left, box.Top), at(box.Right, box.Bottom)}.Canon().Inset(-1)
	}, nil
}
