package picture

import (
	"errors"
	"image"
	"io"
	"math"
	"path/filepath"
	"sync"
	"time"

	"github.com/disintegration/imaging"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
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
