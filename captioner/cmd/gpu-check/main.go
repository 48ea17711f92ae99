// Command gpu-check runs Descry's graphs on a graphics card and on the CPU,
// with random weights, so that it needs no download. It exits 1 if they disagree.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"time"

	"descry/captioner/internal/devicecheck"
	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

func main() {
	name := flag.String("device", "webgpu", "the device to check")
	small := flag.Bool("small", false, "use small graphs, as suits software Vulkan")
	only := flag.String("only", "", "run only the checks with this in their names")
	reader := flag.String("reader", "", "check the PP-OCR in this folder too")
	flag.Parse()
	log.SetFlags(0)

	device, err := onnx.ParseDevice(*name)
	if err != nil {
		log.Fatal(err)
	}
	if err := onnx.Load(); err != nil {
		log.Fatal(err)
	}
	adapter, _ := onnx.BestAdapter(onnx.Adapters())
	fmt.Printf("The graphics card is %q, and the CPU has %d cores.\n", adapter.Name, runtime.NumCPU())
	sizes := devicecheck.Full()
	if *small {
		sizes = devicecheck.Small()
	}
	passed, failed := 0, 0
	checks := sizes.Checks()
	if *reader != "" {
		checks = append(checks, devicecheck.Reader(*reader))
	}
	for _, check := range checks {
		if !strings.Contains(check.Name, *only) {
			continue
		}
		if err := run(context.Background(), check, device); err != nil {
			fmt.Printf("%s: FAILED: %v\n", check.Name, err)
			failed++
		} else {
			passed++
		}
	}
	if failed > 0 || passed == 0 {
		log.Fatalf("%d failed, and %d passed.", failed, passed)
	}
}

func run(ctx context.Context, check devicecheck.Check, device onnx.Device) (err error) {
	dir, err := os.MkdirTemp("", "gpu-check")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	finding, err := check.Compare(ctx, dir, device, graph.TargetFor(device))
	if err != nil {
		return err
	}
	there, thereErr := check.Time(ctx, dir, device)
	here, hereErr := check.Time(ctx, dir, onnx.Device{Provider: onnx.CPU})
	fmt.Printf("%s: %v on %s, %v on the CPU; error %.1e; %d matrix products there; %d operators elsewhere, besides these for shapes: %v.\n",
		check.Name, there.Round(time.Millisecond), device, here.Round(time.Millisecond), finding.Error, finding.Products, len(finding.Strays), finding.OnCPU)
	if !finding.Passed() {
		err = fmt.Errorf("the error must be at most %.0e, with only shapes worked out elsewhere: %v", finding.Tolerance(), finding.Strays)
	}
	return errors.Join(err, thereErr, hereErr)
}
