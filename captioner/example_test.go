package captioner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/disintegration/imaging"

	"descry/captioner"
	"descry/models"
)

func Example() {
	ctx := context.Background()
	photo, err := imaging.Open("cat.jpg", imaging.AutoOrientation(true))
	if err != nil {
		log.Fatal(err)
	}
	model, err := captioner.Open(ctx, models.NewStore(models.UserFolders()), captioner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for part, err := range model.Look(photo).Describe(ctx, captioner.Request{}) {
		if err != nil {
			log.Fatal(err)
		}
		if caption, ok := part.(captioner.Caption); ok {
			fmt.Println(caption.Text)
		}
	}
	if err := model.Close(); err != nil {
		log.Fatal(err)
	}
}
