package speech

/*
#cgo pkg-config: alsa
#cgo LDFLAGS: -ldl
#include <alsa/asoundlib.h>
#include <dlfcn.h>

static void ignore_alsa(const char *file, int line, const char *function, int err, const char *format, ...) {}
static void ignore_jack(const char *message) {}

static void quieten(void) {
	snd_lib_error_set_handler(ignore_alsa);
	// When the default device fails, oto tries ALSA's JACK plug-in, whose library prints for itself.
	void *jack = dlopen("libjack.so.0", RTLD_LAZY);
	void (*set_handler)(void (*)(const char *)) = jack ? dlsym(jack, "jack_set_error_function") : NULL;
	if (set_handler) set_handler(ignore_jack);
}
*/
import "C"

// quietenDriver stops a page of complaints about absent devices, which a screen reader would read out.
func quietenDriver() { C.quieten() }
