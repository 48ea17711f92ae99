package cli

import (
	"bytes"
	"image"
	"image/png"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"
	"github.com/disintegration/imaging"

	"descry/app/internal/narrator"
	"descry/captioner/picture"
	"descry/models"
	"descry/models/modelstest"
)

func results(t *testing.T, out string) (all []narrator.Result) {
	t.Helper()
	for line := range strings.Lines(out) {
		all = append(all, decode[narrator.Result](t, line))
	}
	return all
}

// letter has a page of its own text, a scan under a line of its own text, and a page whose text is not what it shows.
func letter(t *testing.T) string {
	t.Helper()
	drawing := modelstest.Write(t, filepath.Join(t.TempDir(), "scan.svg"), `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 60">
		<rect width="500" height="60" fill="white"/><text x="10" y="40" font-size="20" font-family="DejaVu Sans">The boiler was repaired on Monday</text></svg>`)
	scan, err := picture.Open(drawing)
	var encoded bytes.Buffer
	modelstest.Must(t, err, png.Encode(&encoded, scan.Image))
	pdf, options := fpdf.New("P", "pt", "A5", ""), fpdf.ImageOptions{ImageType: "png"}
	pdf.RegisterImageOptionsReader("scan", options, &encoded)
	pdf.SetFont("Helvetica", "", 14)
	pdf.AddPage()
	pdf.Text(40, 60, "Your code is I1l0O-7Il1.")
	pdf.Text(40, 90, "Total")
	pdf.Text(300, 90, "42.50")
	pdf.AddPage()
	pdf.Text(40, 60, "Attached is the report.")
	pdf.ImageOptions("scan", 30, 100, 360, 0, false, options, 0, "")
	pdf.AddPage()
	pdf.Text(40, 128, "Wkh erlohu zdv uhsdluhg rq Prqgdb dqg pruh")
	pdf.ImageOptions("scan", 30, 100, 360, 0, false, options, 0, "")
	path := filepath.Join(t.TempDir(), "письмо #1.pdf")
	modelstest.Must(t, pdf.OutputFileAndClose(path))
	return path
}

func TestAPDFIsReadPageByPageFromItsOwnTextWhereThatIsTrue(t *testing.T) {
	u, path := newUser(t, modelstest.Reader), letter(t)
	out, _ := u.run(Done, "read", "--json", (&url.URL{Scheme: "file", Path: path}).String())
	pages := results(t, out)
	for i, want := range []string{"Your code is I1l0O-7Il1.\nTotal 42.50", "Attached is the report.\nThe boiler was repaired on Monday", "The boiler was repaired on Monday"} {
		if got := pages[i]; got.Text != want || got.Source != path || got.Page != i+1 || got.Pages != 3 {
			t.Errorf("%+v, want %q", got, want)
		}
	}
	out, _ = u.run(Done, "read", picture.PagePath(path, 2))
	u.hears(out, "Page 2 of 3. Attached")
	_, said := u.run(Failed, "read", picture.PagePath(path, 4), "https://example.com/cat.jpg", modelstest.Write(t, filepath.Join(t.TempDir(), "cut.pdf"), "%PDF-1.7\n"))
	u.hears(said, "page 4 is past the last page, which is 3.", "That is a web address", "Copy Image", "cut.pdf is a PDF that is cut off or damaged.")
}

func TestAFolderKeepsItsOrderWhenPicturesAreDescribedSideBySide(t *testing.T) {
	u, dir := newUser(t, models.DefaultCaptioner), t.TempDir()
	for i, name := range []string{"0.png", "1.jpg", "2.png", "3.png", "4.png", "5.png", "6.png"} {
		if path := filepath.Join(dir, name); i%3 == 0 {
			modelstest.Write(t, path, "broken")
		} else if i == 1 {
			modelstest.Write(t, path, modelstest.Read(t, sample("cat.jpg")))
		} else {
			modelstest.Must(t, imaging.Save(imaging.New(9, 9, image.White), path))
		}
	}
	out, _ := u.run(Failed, "describe", "--json", "--unchecked", dir)
	var order string
	for _, one := range results(t, out) {
		order += filepath.Base(one.Source)[:1] + string(one.Kind) + " "
	}
	if order != "0 1picture 2blank 3 4blank 5blank 6 " {
		t.Error(order)
	}
}
