package narrator

import (
	"strings"

	"descry/captioner"
)

var (
	noText       = tr("I found no text that I can read.")
	unreadValues = tr("The chart's values and trends could not be read.")
)

// running joins lines as they are said: a pause between cells and between lines, but none within a sentence.
func running(lines []captioner.Line) string {
	var said strings.Builder
	for i, line := range lines {
		for j, cell := range strings.Split(line.Text, "\t") {
			switch before := said.String(); {
			case before == "":
			case j == 0 && lines[i-1].Wraps || strings.ContainsAny(before[len(before)-1:], ".,:;!?"):
				said.WriteString(" ")
			default:
				said.WriteString(", ")
			}
			said.WriteString(Printable(cell))
		}
	}
	return said.String()
}

func doubts(lines []captioner.Line) string {
	const most = 3
	var words []string
	for _, line := range lines {
		words = append(words, line.Doubts...)
	}
	if len(words) > most {
		return " " + tr("Several of those numbers are unclear.")
	} else if words != nil {
		return " " + tr("I may have misread %s.", Printable(list(words)))
	}
	return ""
}

func passage(lines []captioner.Line) string {
	if warning := doubts(lines); warning != "" {
		return strings.TrimRight(running(lines), ".") + "." + warning
	}
	return running(lines)
}

// quoted is the only way that words get into quotation marks, and it takes them only from a reader.
func quoted(lines []captioner.Line) string { return quote(running(lines)) + "." + doubts(lines) }

func quote(text string) string { return `"` + strings.TrimRight(Printable(text), ".,; ") + `"` }

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return tr("%s and %s", strings.Join(items[:len(items)-1], ", "), items[len(items)-1])
}

func writing(found captioner.Writing) string {
	const mostWords = 40
	words := 0
	for i, line := range found.Lines {
		if words += len(strings.Fields(line.Text)); words > mostWords && i > 0 {
			return tr("The writing starts: %s", quoted(found.Lines[:i]))
		}
	}
	return tr("The writing says: %s", quoted(found.Lines))
}

var genres = map[captioner.Genre]string{
	"control": tr("part of a program's window"), "program": tr("a program's window"), "dialog": tr("a dialog box"), "code": tr("code or a terminal"),
	"page": tr("a document"), "handwriting": tr("a handwritten note"), "receipt": tr("a receipt or a bill"),
}

func document(found captioner.Document) []string {
	kind := tr("Text.")
	if name, renamed := genres[found.Genre]; renamed {
		kind = tr("Looks like %s.", name)
	} else if found.Genre != "" {
		kind = tr("Looks like a %s.", found.Genre)
	} else if found.Chart != nil {
		kind = tr("Looks like a chart.")
	}
	switch {
	case found.Lines == 0 && found.Genre == "":
		return []string{tr("Looks like a page or a screen."), noText}
	case found.Lines == 0:
		return []string{kind, noText}
	case found.Chart != nil:
		return append([]string{kind}, chart(*found.Chart)...)
	case found.Whole:
		return []string{kind, tr("It says: %s", quoted(found.Opening))}
	}
	said := []string{kind}
	for _, part := range []struct {
		lead  string
		lines []captioner.Line
	}{{tr("At the top:"), found.TopLine}, {tr("Its heading is:"), found.Title}, {tr("It includes:"), found.Opening}, {tr("Further on:"), found.Total}} {
		if part.lines != nil {
			said = append(said, part.lead+" "+quoted(part.lines))
		}
	}
	if found.Genre == "diagram" {
		said = append(said, tr("How its parts connect could not be read."))
	}
	return append(said, tr("%s in all.", countLines(found.Lines)))
}

func chart(found captioner.Chart) (said []string) {
	quotes := func(texts []string) string {
		const most = 12
		var all []string
		for _, text := range texts[:min(len(texts), most)] {
			all = append(all, quote(text))
		}
		if len(texts) > most {
			all = append(all, tr("%d more", len(texts)-most))
		}
		return list(all)
	}
	name := func(lead string, texts []string) {
		if texts != nil {
			said = append(said, lead+": "+quotes(texts)+".")
		}
	}
	name(tr("Titled"), found.Titles)
	for i, axis := range []captioner.Axis{found.Across, found.Up} {
		way := []string{tr("Horizontal axis"), tr("Vertical axis")}[i]
		if name(way, axis.Names); axis.Numbered {
			said = append(said, tr("%s marked from %s to %s.", way, axis.Marks[0], axis.Marks[1]))
		} else {
			name(tr("Along the bottom"), axis.Marks)
		}
	}
	name(tr("Legend"), found.Legend)
	name(tr("Other labels"), found.Others)
	return append(said, unreadValues)
}

func gaps(found captioner.Gaps) string {
	var said []string
	if found.Err != nil {
		said = append(said, Trouble(found.Err))
	}
	if found.Handwritten {
		said = append(said, tr("Handwriting is easily misread."))
	}
	if found.Unread > 0 {
		said = append(said, tr("%s of faint or handwritten text could not be read.", countPieces(found.Unread)))
	}
	if found.CutOff != nil {
		said = append(said, tr("The text is cut off at the %s.", list(found.CutOff)))
	}
	return strings.Join(said, " ")
}
