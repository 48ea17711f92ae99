//go:build acceptance

package modelstest

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"descry/models"
)

// Lap is one greedy caption, and the seconds to its first token and to its end.
type Lap struct {
	First, Seconds float64
	Tokens         []int
}

// Rival is another program that runs the default captioner. It takes a path on each line, and prints a Lap.
type Rival struct {
	Name string
	// Cold is the seconds from its start to its first caption.
	Cold float64

	t       testing.TB
	command *exec.Cmd
	in      io.Writer
	out     *json.Decoder
}

// Tool returns the path of a program that `make bench` compiles for this CPU.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(os.Getenv(HomeVariable), "..", "llama", "build", name)
	if _, err := os.Stat(path); err != nil {
		Lack(t, name+", which `make bench` builds")
	}
	return path
}

// Rivals starts llama.cpp and transformers, each at the precision that is faster here.
func Rivals(t testing.TB) []*Rival {
	t.Helper()
	model, threads := filepath.Dir(File(t, models.DefaultCaptioner, "config.json")), fmt.Sprint(runtime.NumCPU())
	var llamas, transformers []*Rival
	for _, precision := range []string{"f16", "q8_0"} {
		llamas = append(llamas, startRival(t, "llama.cpp, q8_0 with "+precision+" vision",
			Tool(t, "llama-greedy"), filepath.Join(gguf(t, model, "q8_0"), "text.gguf"), filepath.Join(gguf(t, model, precision), "vision.gguf"), threads))
	}
	for _, precision := range []string{"float32", "bfloat16"} {
		transformers = append(transformers, startRival(t, "transformers, "+precision, Python(t), Root("captioner", "peers", "smolvlm_greedy.py"), model, precision))
	}
	return []*Rival{faster(llamas), faster(transformers)}
}

// Transformers starts the reference for any SmolVLM.
func Transformers(t testing.TB, model string) *Rival {
	t.Helper()
	return startRival(t, "transformers", Python(t), Root("captioner", "peers", "smolvlm_greedy.py"), filepath.Dir(File(t, model, "config.json")), "float32")
}

// gguf returns the folder of the model as llama.cpp reads it.
func gguf(t testing.TB, model, precision string) string {
	t.Helper()
	dir := filepath.Join(filepath.Dir(Tool(t, "llama-greedy")), precision)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	source := t.TempDir()
	Write(t, filepath.Join(source, "chat_template.json"), `{"chat_template": "unused"}`)
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		Must(t, os.Symlink(filepath.Join(model, name), filepath.Join(source, name)))
	}
	if said, err := exec.CommandContext(t.Context(), Python(t), Shared(t, "..", "tools", "to_gguf.py"), source, dir+".partial", precision).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	Must(t, os.Rename(dir+".partial", dir))
	return dir
}

func startRival(t testing.TB, name, program string, args ...string) *Rival {
	t.Helper()
	r, started := &Rival{Name: name, t: t, command: exec.CommandContext(t.Context(), program, args...)}, time.Now()
	in, inErr := r.command.StdinPipe()
	out, outErr := r.command.StdoutPipe()
	Must(t, inErr, outErr, r.command.Start())
	t.Cleanup(func() { _ = r.command.Wait() }) // It has been killed.
	r.in, r.out = in, json.NewDecoder(bufio.NewReader(out))
	r.Caption(Photos(t, 1)[0])
	r.Cold = (time.Since(started) - Rest).Seconds()
	return r
}

func faster(rivals []*Rival) *Rival {
	seconds := map[*Rival]float64{}
	for _, r := range rivals {
		for _, path := range Photos(r.t, 2) {
			seconds[r] += r.Caption(path).Seconds
		}
	}
	return slices.MinFunc(rivals, func(a, b *Rival) int { return cmp.Compare(seconds[a], seconds[b]) })
}

// Rest lets spinning threads go to sleep before the next program's turn.
const Rest = 200 * time.Millisecond

// Caption has the rival caption a picture.
func (r *Rival) Caption(path string) (lap Lap) {
	r.t.Helper()
	time.Sleep(Rest)
	_, err := fmt.Fprintln(r.in, path)
	Must(r.t, err, r.out.Decode(&lap))
	return lap
}

// Peak returns the most memory that it has held, in gigabytes.
func (r *Rival) Peak() float64 {
	r.t.Helper()
	memory, err := (&process.Process{Pid: int32(r.command.Process.Pid)}).MemoryInfo()
	Must(r.t, err)
	return float64(max(memory.HWM, memory.RSS)) / 1e9
}

// Median returns the middle value.
func Median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Ratio gives the median of each pair's ratio, and its quartiles.
func Ratio(over, under []float64) string {
	ratios := make([]float64, len(over))
	for i := range ratios {
		ratios[i] = over[i] / under[i]
	}
	slices.Sort(ratios)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", Median(ratios), ratios[len(ratios)/4], ratios[len(ratios)*3/4])
}
