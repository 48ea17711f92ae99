package picture

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// pageMark is how a PDF's page is named in an address.
const pageMark = "#page="

// PagePath names one page of a file, counting from 1.
func PagePath(file string, page int) string { return fmt.Sprint(file, pageMark, page) }

// SplitPage undoes PagePath. The page is 0 if none is named, or if a file really has such a name.
func SplitPage(path string) (file string, page int) {
	at := strings.LastIndex(path, pageMark)
	if at < 0 {
		return path, 0
	}
	page, err := strconv.Atoi(path[at+len(pageMark):])
	if _, absent := os.Lstat(path); err != nil || page < 1 || !errors.Is(absent, os.ErrNotExist) {
		return path, 0
	}
	return path[:at], page
}

// Pages counts those of a file. A file that cannot be read has one, which Open explains.
func Pages(path string) (pages int) {
	err := with(path, func(c content) error {
		format, err := identify(c)
		if err == nil && format.pages != nil {
			pages, err = format.pages(c)
		}
		return err
	})
	if err != nil {
		return 1
	}
	return max(1, pages)
}

func checkPage(page, pages int) error {
	if pages > MaxPages {
		return &Error{Cause: TooManyPages}
	} else if page > pages {
		return &Error{Cause: NoSuchPage, Pages: pages}
	}
	return nil
}
