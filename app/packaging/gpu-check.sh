#!/bin/sh
# Starts gpu-check with the loaders that travel beside it.
here=$(dirname "$0")
LD_LIBRARY_PATH=$here/loaders${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec "$here/gpu-check" "$@"
