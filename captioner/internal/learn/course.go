package learn

import (
	"context"
	"path/filepath"

	"descry/captioner/internal/graph"
	"descry/models/onnx"
)

// openCourse gives every replica the same file, since it holds the whole base model.
func (l *Learner) openCourse(ctx context.Context) error {
	path := filepath.Join(l.Dir, "course.onnx")
	signature, err := graph.Write(ctx, path, graph.Plain, l.Course.Base, func(g *graph.Graph) {
		l.Course.Build(g)
		l.suit(g)
	})
	if err != nil {
		return err
	}
	for _, one := range l.replicas {
		one.options.Unpacked = true
		session, err := onnx.Open(path, signature, one.options)
		if err != nil {
			return err
		}
		one.graphs[0] = &lossGraph{Session: session}
	}
	return nil
}

func (r *replica) runCourse(ctx context.Context, lesson Lesson, adding bool) (float64, error) {
	picture, err := r.See(ctx, []int{lesson.Picture})
	if err != nil {
		return 0, err
	}
	answers, weights := make([][]int, len(lesson.Sentences)), make([]float32, len(lesson.Sentences))
	for i, sentence := range lesson.Sentences {
		answers[i], weights[i] = sentence.Tokens, sentence.Weight
	}
	return r.differentiate(ctx, r.graphs[0], r.Course.Inputs(picture, answers, weights), adding)
}
