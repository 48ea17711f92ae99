package narrator

import (
	"hash/maphash"
	"image"
	"slices"

	"descry/captioner"
)

// memory keeps the last few pictures, so that one that has not changed is answered at once.
type memory struct {
	// subjects has the last two: one of a folder is decoded while the one before is shown.
	subjects [2]*Subject
	ids      [2]uint64
	// scenes has the newest first.
	scenes []remembered
}

type remembered struct {
	hash  uint64
	size  image.Point
	scene *captioner.Scene
}

func (m *memory) subject(id uint64) *Subject {
	if at := slices.Index(m.ids[:], id); at >= 0 {
		return m.subjects[at]
	}
	return nil
}

func (m *memory) keep(id uint64, s *Subject) {
	m.ids, m.subjects = [2]uint64{id, m.ids[0]}, [2]*Subject{s, m.subjects[0]}
}

var seed = maphash.MakeSeed()

// recall returns the scene that it has of some pixels, or else keeps the fresh one.
func (m *memory) recall(pixels *image.NRGBA, fresh *captioner.Scene) *captioner.Scene {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for y := range pixels.Rect.Dy() {
		_, _ = hash.Write(pixels.Pix[y*pixels.Stride:][:4*pixels.Rect.Dx()]) // It cannot fail.
	}
	found := remembered{hash.Sum64(), pixels.Rect.Size(), fresh}
	if at := slices.IndexFunc(m.scenes, func(old remembered) bool { return old.hash == found.hash && old.size == found.size }); at >= 0 {
		found = m.scenes[at]
		m.scenes = slices.Delete(m.scenes, at, at+1)
	}
	const mostScenes, mostPixels = 8, 12_000_000
	kept, total := []remembered{found}, found.size.X*found.size.Y
	for _, old := range m.scenes {
		if total += old.size.X * old.size.Y; total > mostPixels || len(kept) == mostScenes {
			break
		}
		kept = append(kept, old)
	}
	m.scenes = kept
	return found.scene
}
