package picture

import (
	"errors"
	"image"
	"io"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/disintegration/imaging"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"descry/models"
)

// renderers runs PDFium as WebAssembly, where a document can reach no file, and only so much memory.
var renderers = sync.OnceValues(func() (pdfium.Pool, error) {
	const mostMemoryPages = 1 << 14 // a gigabyte
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(mostMemoryPages).WithCloseOnContextDone(true)
	// With no cache it only starts several seconds later.
	if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(models.UserFolders().Cache, "pdfium")); err == nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{MaxTotal: 4, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard})
})

type document struct {
	pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	pages  int
}

func withPDF(c content, use func(document) error) error {
	pool, err := renderers()
	if err != nil {
		return err
	}
	renderer, err := pool.GetInstance(4 * patience)
	if err != nil {
		return err
	}
	deadline := time.AfterFunc(patience, func() { _ = renderer.Kill() }) // The call under way then fails.
	err = func() error {
		opened, err := renderer.OpenDocument(&requests.OpenDocument{FileReader: c.reader(), FileReaderSize: c.size})
		if errors.Is(err, pdferrors.ErrPassword) {
			return &Error{Cause: Locked}
		} else if err != nil {
			return err
		}
		counted, err := renderer.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
		if err != nil {
			return err
		}
		return use(document{renderer, opened.Document, counted.PageCount})
	}()
	if !deadline.Stop() {
		return &Error{Cause: TooSlow}
	}
	return errors.Join(err, renderer.Close())
}

func countPDF(c content) (pages int, err error) {
	err = withPDF(c, func(d document) error {
		pages = d.pages
		return checkPage(1, pages)
	})
	return pages, err
}

func openPDF(c content, number int) (opened *Picture, err error) {
	err = withPDF(c, func(d document) error {
		if err := checkPage(number, d.pages); err != nil {
			return err
		}
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: number - 1}}
		pixels, err := d.render(page)
		if err != nil {
			return err
		}
		opened = &Picture{Image: pixels, Width: pixels.Rect.Dx(), Height: pixels.Rect.Dy(), Pages: d.pages}
		opened.Lines, err = d.lines(page, pixels.Rect)
		return err
	})
	return opened, err
}

func (d document) render(page requests.Page) (*image.NRGBA, error) {
	size, err := d.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return nil, err
	}
	const pixelsPerPoint = 200.0 / 72
	scale := min(pixelsPerPoint, math.Sqrt(keptPixels/size.Width/size.Height), MaxSide/max(size.Width, size.Height))
	drawn, err := d.RenderPageInPixels(&requests.RenderPageInPixels{
		Page: page, Width: max(1, int(scale*size.Width)), Height: max(1, int(scale*size.Height)), RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT, RenderForm: true,
	})
	if err != nil {
		return nil, err
	}
	defer drawn.Cleanup()
	paper := drawn.Result.RenderedImage.Bounds()
	return imaging.Overlay(imaging.New(paper.Dx(), paper.Dy(), image.White), drawn.Result.RenderedImage, image.Point{}, 1), nil
}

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
