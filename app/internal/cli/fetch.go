package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"descry/app/internal/narrator"
)

// fetching runs use. If that lacks a model that can be downloaded, and the user agrees, it fetches it and runs use again.
func (p *program) fetching(ctx context.Context, use func() error) error {
	err := use()
	listing, fetchable := narrator.Fetchable(err)
	if !fetchable || !p.agrees(ctx, fmt.Sprintf("%s Download %s now?", narrator.Trouble(err), narrator.Size(listing.Size()))) {
		return err
	}
	if err := p.store.Pull(ctx, listing); err != nil {
		return err
	}
	return use()
}

func (p *program) agrees(ctx context.Context, question string) bool {
	if p.yes || !p.Interactive {
		return p.yes
	}
	question += " Type y for yes:"
	if p.write(question + " "); p.queue != nil {
		p.queue.Say(question)
		defer p.queue.Stop()
	}
	answers := make(chan string, 1)
	go func() { // a read cannot be cancelled, and Ctrl+C must still work
		answer, _ := bufio.NewReader(p.In).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
