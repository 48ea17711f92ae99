package sorter

import "slices"

// Genre is a kind of picture, or of text.
type Genre string

// The kinds of picture.
const (
	Photo   Genre = "photo"
	Drawing Genre = "drawing"
	// Lettered is a picture in which writing matters, such as a sign, a label or a meme.
	Lettered Genre = "lettered"
	Noise    Genre = "noise"
)

// The kinds of text.
const (
	Words       Genre = "words"
	Control     Genre = "control"
	WebPage     Genre = "web page"
	Program     Genre = "program"
	Dialog      Genre = "dialog"
	Chat        Genre = "chat"
	Spreadsheet Genre = "spreadsheet"
	Code        Genre = "code"
	Page        Genre = "page"
	Handwriting Genre = "handwriting"
	Receipt     Genre = "receipt"
	Table       Genre = "table"
	Slide       Genre = "slide"
	Diagram     Genre = "diagram"
	LineChart   Genre = "line chart"
	BarChart    Genre = "bar chart"
	PieChart    Genre = "pie chart"
	ScatterPlot Genre = "scatter plot"
)

// OnScreen reports whether text of this kind is likely to have menus and toolbars.
func (g Genre) OnScreen() bool {
	return slices.Contains([]Genre{Control, WebPage, Program, Dialog, Chat, Spreadsheet, Code}, g)
}

type label struct {
	genre     Genre
	sentences []string
}

var pictureLabels = []label{
	{Photo, []string{
		"a photo", "a photo of people", "a photo of an animal", "a photo of food", "a photo of a room", "a photo of a street",
		"a photo of a landscape", "a photo of a vehicle", "a photo of an object", "a photo of people playing sport",
		"a photo of a desk with a computer", "a black and white photo", "a blurry photo",
	}},
	{Drawing, []string{"a cartoon", "a painting", "a drawing", "a simple coloured shape", "an icon"}},
	{Lettered, []string{"a photo of a sign", "a photo of a product with a label", "a photo of a book cover", "a meme", "a poster"}},
	{Noise, []string{"random static noise", "a plain colour gradient"}},
}

var textLabels = []label{
	{Words, []string{"a word on a plain background", "a paragraph of text"}},
	{Control, []string{"a button in a user interface", "a toolbar or menu in a user interface"}},
	{WebPage, []string{"a screenshot of a website", "a screenshot of a web page with text and links"}},
	{Program, []string{"a screenshot of a software application window", "a screenshot of a word processor", "a screenshot of a phone app"}},
	{Dialog, []string{"a screenshot of a dialog box", "a screenshot of an error message"}},
	{Chat, []string{"a screenshot of a messaging app"}},
	{Spreadsheet, []string{"a screenshot of a spreadsheet program"}},
	{Code, []string{"a screenshot of source code", "a screenshot of a command line terminal"}},
	{Page, []string{"a scanned document", "a page of a book or report", "a printed letter", "a form"}},
	{Handwriting, []string{"a handwritten note"}},
	{Receipt, []string{"a shop receipt", "an invoice"}},
	{Table, []string{"a table of figures"}},
	{Slide, []string{"a presentation slide"}},
	{Diagram, []string{"a flowchart", "an organization chart"}},
	{LineChart, []string{"a line chart"}},
	{BarChart, []string{"a bar chart"}},
	{PieChart, []string{"a pie chart"}},
	{ScatterPlot, []string{"a scatter plot"}},
}

// What a photo may be of. These take no part in sorting.
const (
	person    Genre = "person"
	pet       Genre = "pet"
	belonging Genre = "belonging"
)

var subjectLabels = []label{
	{person, []string{
		"a photo of a man", "a photo of a woman", "a photo of a child", "a photo of a baby", "a photo of people", "a portrait of a person",
		"a selfie", "a photo of a person's face", "a photo of a person playing sport",
	}},
	{pet, []string{"a photo of a dog", "a photo of a cat", "a photo of a pet", "a photo of a bird", "a photo of a horse"}},
	{belonging, []string{
		"a photo of a toy", "a photo of a stuffed toy", "a photo of a doll",
		"a photo of a bag", "a photo of a shoe", "a photo of a pair of glasses", "a photo of a mug", "a photo of a bottle", "a photo of keys",
		"a photo of a gadget", "a photo of an ornament", "a photo of a product", "a photo of a household object", "a photo of furniture", "a photo of a vehicle",
	}},
}
