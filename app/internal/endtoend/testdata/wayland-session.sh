#!/usr/bin/env bash
# Runs a command under headless sway, with its portals, and a picture as the wallpaper.
#
#   wayland-session.sh PICTURE COMMAND [ARG...]
set -euo pipefail
if [ "$(id -u)" = 0 ]; then # Sway refuses to run as root.
	exec unshare --user --map-user=1000 --map-group=1000 "$0" "$@"
fi

dir=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$dir"' EXIT
start() { "$@" >>"$dir/log" 2>&1 & }
await() {
	for _ in {1..600}; do "$@" >/dev/null 2>&1 && return; sleep 0.05; done
	echo "$0: timed out waiting for: $*" >&2
	cat "$dir/log" >&2
	exit 1
}

unset DISPLAY
export XDG_RUNTIME_DIR=$dir XDG_DATA_HOME=$dir XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=sway WAYLAND_DISPLAY=wayland-1
export DBUS_SESSION_BUS_ADDRESS=unix:path=$dir/bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$dir/bus
printf 'xwayland disable\noutput * resolution 1280x800 bg "%s" fill\n' "$1" >"$dir/sway"

start dbus-daemon --session --nofork --address="$DBUS_SESSION_BUS_ADDRESS"
await test -S "$dir/bus"
start env -u WAYLAND_DISPLAY WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 sway --config "$dir/sway"
start pipewire
await test -S "$dir/pipewire-0"
await test -S "$dir/wayland-1"
sleep 2 # for the wallpaper
"${@:2}"
