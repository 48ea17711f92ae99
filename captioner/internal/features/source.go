package features

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/encoder"
	"descry/captioner/internal/graph"
	"descry/captioner/picture"
	"descry/models/onnx"
)

// version must go up whenever the same encoder would give other cells for the same file.
const version = 1

// Picture is a file, and a hash of its content.
type Picture struct {
	Path, Hash string
}

// Identify hashes a file.
func Identify(path string) (Picture, error) {
	file, err := os.Open(path)
	if err != nil {
		return Picture{}, err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return Picture{path, hex.EncodeToString(digest.Sum(nil)[:16])}, errors.Join(err, file.Close())
}

// Open decodes a picture that was whole when it was identified.
func (p Picture) Open() (*picture.Picture, error) {
	photo, err := picture.Open(p.Path)
	if err != nil {
		return nil, fmt.Errorf("%s can no longer be read: %w", p.Path, err)
	}
	return photo, nil
}

// Eye is a frozen network, loaded. It is safe for concurrent use.
type Eye interface {
	Encode(ctx context.Context, photo image.Image) ([]float32, error)
	Close() error
}

// Network is what computes a source's cells.
type Network struct {
	// Identity changes with its weights. Values is the number in one picture's cells.
	Identity string
	Values   int
	// Load may write in scratch.
	Load func(ctx context.Context, scratch string, options onnx.Options) (Eye, error)
}

// Source gives one network's cells. They are the same whether cached or not.
type Source struct {
	// Encoder is nil unless the source came from Open.
	*encoder.Encoder
	network Network
	device  onnx.Device
	scratch string
	cache   Cache
	dir     string
	room    atomic.Int64

	opening sync.Mutex
	eye     Eye
}

// Of returns the source for a network. It loads that when first needed, and adds nothing to the cache before Reserve.
func (c Cache) Of(network Network, device onnx.Device, scratch string) *Source {
	dir := filepath.Join(c.dir, fmt.Sprint(network.Identity, "-", graph.TargetFor(device), "-", version))
	return &Source{network: network, device: device, scratch: scratch, cache: c, dir: dir}
}

// Open is Of, for an encoder's safetensors.
func (c Cache) Open(weights string, size graph.Dim, device onnx.Device, scratch string) (*Source, error) {
	found, err := encoder.Read(weights, size)
	if err != nil {
		return nil, err
	}
	load := func(ctx context.Context, scratch string, options onnx.Options) (Eye, error) {
		err := checkpoint.With(weights, func(file *checkpoint.File) error { return found.Export(ctx, scratch, graph.TargetFor(device), file) })
		if err != nil {
			return nil, err
		}
		return encoder.OpenEye(scratch, found.Size, found.Scaling, options)
	}
	file, err := Identify(weights)
	source := c.Of(Network{fmt.Sprint(file.Hash, "-", found.Size), int(found.Cells * found.Channels), load}, device, scratch)
	source.Encoder = found
	return source, err
}

// Values is the number of values in one picture's cells.
func (s *Source) Values() int { return s.network.Values }

// Reservation is how pictures fit in the cache.
type Reservation struct {
	// Missing pictures are not cached yet. Bytes is what they need, and Granted what they get.
	Missing        int
	Bytes, Granted int64
}

// Reserve makes room for the pictures' cells, in a cache of at most limit bytes.
func (s *Source) Reserve(pictures []Picture, limit int64) (reserved Reservation, err error) {
	wanted, now := map[string]bool{}, time.Now()
	for _, one := range pictures {
		path := s.path(one)
		if !wanted[path] && os.Chtimes(path, now, now) != nil {
			reserved.Missing++
		}
		wanted[path] = true
	}
	reserved.Bytes = int64(reserved.Missing) * fileSize(s.Values())
	reserved.Granted, err = s.cache.makeRoom(reserved.Bytes, limit, wanted)
	s.room.Store(reserved.Granted)
	return reserved, err
}

// Fill opens each picture that is not cached, and computes its cells if there
// is room. It calls done for those, from one goroutine at a time, with the picture's fault or nil.
func (s *Source) Fill(ctx context.Context, pictures []Picture, done func(index int, fault error)) error {
	var reporting sync.Mutex
	return Each(ctx, len(pictures), func(ctx context.Context, i int) error {
		if info, err := os.Stat(s.path(pictures[i])); err == nil && !info.IsDir() {
			return nil
		}
		photo, fault := picture.Open(pictures[i].Path)
		if fault == nil && s.room.Load() >= fileSize(s.Values()) {
			if _, err := s.compute(ctx, pictures[i], photo); err != nil {
				return err
			}
		}
		reporting.Lock()
		defer reporting.Unlock()
		done(i, fault)
		return nil
	})
}

// Cells returns [pictures, cells, channels].
func (s *Source) Cells(ctx context.Context, pictures []Picture) ([]float32, error) {
	all := make([]float32, len(pictures)*s.Values())
	return all, Each(ctx, len(pictures), func(ctx context.Context, i int) error {
		cells := all[i*s.Values():][:s.Values()]
		if packed, err := os.ReadFile(s.path(pictures[i])); err == nil {
			if unpack(packed, cells) {
				return nil
			}
			s.room.Add(fileSize(len(cells))) // the damaged file's place is free
		}
		photo, err := pictures[i].Open()
		if err != nil {
			return err
		}
		packed, err := s.compute(ctx, pictures[i], photo)
		unpack(packed, cells)
		return err
	})
}

func (s *Source) path(one Picture) string { return filepath.Join(s.dir, one.Hash) }

func (s *Source) compute(ctx context.Context, one Picture, photo *picture.Picture) (packed []byte, err error) {
	eye, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	cells, err := eye.Encode(ctx, photo.Image)
	if err != nil {
		return nil, err
	}
	if packed = pack(cells); s.room.Add(-int64(len(packed))) < 0 {
		s.room.Add(int64(len(packed)))
		return packed, nil
	}
	return packed, keep(s.path(one), packed)
}

func (s *Source) open(ctx context.Context) (Eye, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.eye != nil {
		return s.eye, nil
	}
	if err := os.MkdirAll(s.scratch, 0o700); err != nil {
		return nil, err
	}
	// A picture for each core wastes less than all cores on one picture.
	eye, err := s.network.Load(ctx, s.scratch, onnx.Options{Device: s.device, Threads: runtime.GOMAXPROCS(0) / workers()})
	if err == nil {
		s.eye = eye
	}
	return eye, err
}

// Release frees the encoder until it is next needed. A nil source has nothing to free.
func (s *Source) Release() error {
	if s == nil || s.eye == nil {
		return nil
	}
	eye := s.eye
	s.eye = nil
	return errors.Join(eye.Close(), os.RemoveAll(s.scratch))
}

// workers is capped, since each may hold a whole photo.
func workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Each calls work for every index below count, several at a time, and stops at the first error.
func Each(ctx context.Context, count int, work func(ctx context.Context, index int) error) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(workers())
	for i := 0; i < count && stopped.Err() == nil; i++ {
		group.Go(func() error { return work(stopped, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
