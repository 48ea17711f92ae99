package onnx

/*
#include <malloc.h>

static void tune(void) {
#ifdef __GLIBC__
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, 8 << 20);
	mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}
*/
import "C"

// tuneHeap has large blocks given back when they are freed. Goroutines move
// between threads, and glibc would otherwise keep each thread's peak for good.
func tuneHeap() { C.tune() }
