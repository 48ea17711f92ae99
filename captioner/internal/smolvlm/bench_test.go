//go:build acceptance

package smolvlm

import (
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"descry/captioner/internal/graph"
	"descry/captioner/internal/search"
	"descry/models"
	"descry/models/modelstest"
)

// stopwatch notes when the first token is known.
type stopwatch struct {
	search.Decoder
	first *time.Time
}

func (s stopwatch) Start(ctx context.Context) ([]float32, error) {
	defer func() { *s.first = time.Now() }()
	return s.Decoder.Start(ctx)
}

// lap is a greedy caption from the file on, as the rivals time theirs.
func lap(b *testing.B, model *Model, path string) (whole modelstest.Lap, vision, prompt float64) {
	b.Helper()
	time.Sleep(modelstest.Rest)
	started := time.Now()
	tokens, err := model.Encode(b.Context(), open(b, path))
	seen, first := time.Now(), time.Time{}
	talk, showErr := model.Show(b.Context(), tokens)
	modelstest.Must(b, err, showErr)
	decoder, err := talk.ask(b.Context(), request, maxCaptionTokens)
	modelstest.Must(b, err)
	found, err := search.Run(b.Context(), stopwatch{decoder, &first}, search.Beam(search.Options{Width: 1, End: model.end, MaxTokens: maxCaptionTokens}))
	modelstest.Must(b, err)
	return modelstest.Lap{First: first.Sub(started).Seconds(), Seconds: time.Since(started).Seconds(), Tokens: found[0].Tokens}, seen.Sub(started).Seconds(), first.Sub(seen).Seconds()
}

func BenchmarkGreedyCaption(b *testing.B) {
	photos, model, rivals := modelstest.Photos(b, 12), export(b, models.DefaultCaptioner, graph.CPU, modelstest.CPU(b)), modelstest.Rivals(b)
	processor, err := cpu.Info()
	modelstest.Must(b, err)
	b.Logf("%d cores of %s, family %s; VNNI: %v", len(processor), processor[0].ModelName, processor[0].Family, slices.Contains(processor[0].Flags, "avx512_vnni"))
	lap(b, model, photos[0])
	var vision, prompt, token []float64
	firsts, wholes, tokens := map[string][]float64{}, map[string][]float64{}, map[string]int{}
	note := func(name string, lap modelstest.Lap) {
		firsts[name], wholes[name], tokens[name] = append(firsts[name], lap.First), append(wholes[name], lap.Seconds), tokens[name]+len(lap.Tokens)
	}
	const us = "Descry"
	for b.Loop() {
		for _, path := range photos {
			ours, seeing, reading := lap(b, model, path)
			note(us, ours)
			vision, prompt, token = append(vision, seeing), append(prompt, reading), append(token, (ours.Seconds-ours.First)/float64(len(ours.Tokens)))
			for _, rival := range rivals {
				note(rival.Name, rival.Caption(path))
			}
		}
	}
	for name := range wholes {
		b.Logf("%s: first token %.2f s, caption %.2f s, %d tokens in all; over Descry's, %s and %s", name, modelstest.Median(firsts[name]), modelstest.Median(wholes[name]),
			tokens[name], modelstest.Ratio(firsts[name], firsts[us]), modelstest.Ratio(wholes[name], wholes[us]))
	}
	reportShares(b, model, modelstest.Median(vision), modelstest.Median(prompt), modelstest.Median(token))
}

// reportShares sets each stage beside the least time in which this CPU could do its products, or read its weights.
func reportShares(b *testing.B, model *Model, vision, prompt, token float64) {
	b.Helper()
	var limit struct{ Bytes, Floats, Memory float64 }
	printed, err := exec.CommandContext(b.Context(), modelstest.Tool(b, "cpu-limits")).Output()
	modelstest.Must(b, err, json.Unmarshal(printed, &limit))
	v, t := model.config.Vision, model.config.Text
	billions := func(count graph.Dim) float64 { return float64(count) / 1e9 }
	patches, promptTokens := v.Grid()*v.Grid(), float64(len(model.before)+len(model.after)+len(model.request))+float64(model.config.PictureTokens())
	linear, attention := billions(patches*v.Width*(4*v.Width+2*v.Intermediate))*float64(v.Layers), billions(2*patches*patches*v.Width)*float64(v.Layers)
	layers := billions(t.Width*(2*(t.Heads+t.KeyHeads)*t.HeadSize+3*t.Intermediate)) * float64(t.Layers)
	b.Logf("each second this CPU does %.0f billion 8-bit or %.0f billion float32 multiply-adds, or reads %.1f GB", limit.Bytes, limit.Floats, limit.Memory)
	b.Logf("vision %.3f s, at %.0f%% of the limit; prompt %.3f s, at %.0f%%; a token %.4f s, at %.0f%%", vision, 100*(linear/limit.Bytes+attention/limit.Floats)/vision,
		prompt, 100*promptTokens*layers/limit.Bytes/prompt, token, 100*(layers+billions(t.Width*t.Vocabulary))/limit.Memory/token)
}
