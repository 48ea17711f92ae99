package speech_test

import (
	"context"
	"log"

	"descry/speech"
)

func ExampleQueue() {
	var speaker speech.Speaker
	speaker.SetRate(2)
	queue := speech.NewQueue(&speaker, func(err error) { log.Print(err) })
	queue.Say("A cat on a sofa.")
	if err := queue.Wait(context.Background()); err != nil {
		log.Fatal(err)
	}
}
