package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The names that columns go by, likeliest first, in lower case and with letters alone.
var (
	pictureColumns = strings.Fields("filename image imagename imagefile imagefilename imagepath filepath file path picture photo img imageid name")
	captionColumns = strings.Fields("caption captions text sentence sentences description alttext alt comment")
	splitColumns   = strings.Fields("split set subset")
)

// columns says where a row has what. A picture may have several caption columns, such as "caption 1" and "caption 2".
type columns struct {
	picture, split int
	captions       []int
}

func columnsOf(header []string) columns {
	named := func(names []string) (found []int) {
		for _, name := range names {
			for i, cell := range header {
				if strings.Join(letters.FindAllString(strings.ToLower(cell), -1), "") == name {
					found = append(found, i)
				}
			}
			if found != nil {
				break
			}
		}
		return found
	}
	first := func(found []int) int { return append(found, -1)[0] }
	return columns{first(named(pictureColumns)), first(named(splitColumns)), named(captionColumns)}
}

func (c columns) entries(row []string) (entries []entry, err error) {
	cell := func(i int) string {
		if i < 0 || i >= len(row) {
			return ""
		}
		return strings.TrimSpace(row[i])
	}
	split, err := givenSplit(cell(c.split))
	for _, column := range c.captions {
		if cell(column) != "" {
			entries = append(entries, entry{picture: cell(c.picture), caption: cell(column), split: split})
		}
	}
	if entries == nil { // to be counted as an empty caption
		entries = []entry{{picture: cell(c.picture), split: split}}
	}
	return entries, err
}

// headerRows is how far down a header may be, below titles and notes.
const headerRows = 30

func readTable(text string) ([]entry, error) {
	for _, headed := range []bool{true, false} {
		for _, separator := range "\t;|," {
			if entries, err := readRows(text, separator, headed); entries != nil || err != nil {
				return entries, err
			}
		}
	}
	return nil, nil
}

// readRows gives nothing unless it finds a header or, if not headed, a row of just a picture's name and a caption.
func readRows(text string, separator rune, headed bool) (entries []entry, err error) {
	rows := csv.NewReader(strings.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
	var header []string
	var layout columns
	for seen := 0; header != nil || seen < headerRows; seen++ {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for len(row) > 0 && strings.TrimSpace(row[len(row)-1]) == "" {
			row = row[:len(row)-1]
		}
		if header == nil {
			if layout = columnsOf(row); headed && layout.picture >= 0 && layout.captions != nil {
				header = row
			} else if !headed && len(row) == 2 && namesPicture(strings.TrimSpace(row[0])) && strings.Contains(strings.TrimSpace(row[1]), " ") {
				header, layout = []string{"image", "caption"}, columnsOf([]string{"image", "caption"})
			}
		}
		if header == nil || len(row) == 0 || slices.Equal(row, header) {
			continue
		}
		found, err := layout.rowEntries(row, len(header), separator)
		if err != nil {
			line, _ := rows.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		entries = append(entries, found...)
	}
	return entries, nil
}

func (c columns) rowEntries(row []string, width int, separator rune) ([]entry, error) {
	if len(row) > width { // a typed caption may hold the separator, unquoted
		if !slices.Equal(c.captions, []int{width - 1}) {
			return nil, fmt.Errorf("it has more cells than the header; put quotation marks around a caption that holds %q", separator)
		}
		row = append(row[:width-1:width-1], strings.Join(row[width-1:], string(separator)+" "))
	}
	for _, cell := range row {
		_, below, _ := strings.Cut(cell, "\n")
		if slices.ContainsFunc(strings.FieldsFunc(below, func(r rune) bool { return r == separator || r == '\n' }), namesPicture) {
			return nil, errors.New("a quotation mark is not closed, and takes in the rows below it")
		}
	}
	return c.entries(row)
}
