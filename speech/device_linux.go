package speech

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>
static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}
static void quieten(void) { snd_lib_error_set_handler(ignore); }
*/
import "C"

// quietenDriver stops ALSA's page of complaints about absent devices, which a screen reader would read out.
func quietenDriver() { C.quieten() }
