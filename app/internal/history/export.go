package history

import (
	"encoding/csv"
	"html/template"
	"io"
	"strings"
	"time"

	"descry/captioner/picture"
)

// Headings are the words of an export.
type Headings struct{ Title, Name, Taken, Text, File string }

// WriteCSV writes a table for a spreadsheet.
func WriteCSV(out io.Writer, headings Headings, entries []*Entry) error {
	// Without a byte-order mark, Excel garbles accents.
	if _, err := io.WriteString(out, "\ufeff"); err != nil {
		return err
	}
	rows := [][]string{{headings.Name, headings.Taken, headings.Text, headings.File}}
	for _, entry := range entries {
		rows = append(rows, []string{asText(entry.Name), entry.taken(), asText(entry.Text), asText(string(entry.File))})
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// asText keeps a spreadsheet from running a cell as a formula.
func asText(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

func (e *Entry) taken() string {
	if e.Taken.IsZero() {
		return ""
	}
	return e.Taken.Format(time.DateTime)
}

var page = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{{.Title}}</title>
<style>:root { color-scheme: light dark; font: 1.25rem/1.5 sans-serif } p { white-space: pre-line } img { max-width: 100%; max-height: 70vh }</style>
<main>
<h1>{{.Title}}</h1>
{{range .Pictures}}<h2>{{.Name}}</h2>
{{with .Taken}}<p>{{$.Taken}}: <time>{{.}}</time></p>
{{end}}<p>{{.Text}}</p>
<img src="{{.Address}}" alt="" loading="lazy">
{{end}}</main>
</html>
`))

// WriteHTML writes a page with a heading for each picture. A picture has no alt text, which would repeat the paragraph before it.
func WriteHTML(out io.Writer, headings Headings, entries []*Entry) error {
	type figure struct {
		Name, Taken, Text string
		Address           template.URL
	}
	var pictures []figure
	for _, entry := range entries {
		file, _ := picture.SplitPage(string(entry.File))
		address, err := File(file).MarshalText()
		if err != nil {
			return err
		}
		pictures = append(pictures, figure{entry.Name, entry.taken(), entry.Text, template.URL(address)})
	}
	return page.Execute(out, map[string]any{"Title": headings.Title, "Taken": headings.Taken, "Pictures": pictures})
}
