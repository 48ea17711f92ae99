#!/usr/bin/env bash
# Runs a script as an ordinary user in a minimal Debian 12, which it first makes if need be.
# That gets this machine's way to the network, and the private desktop's speakers.
#
#   fresh-debian.sh ROOT SCRIPT
set -euo pipefail
root=$1
if [ ! -d "$root/home/user" ]; then
	# shellcheck disable=SC2016 # apt expands it.
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
	debootstrap --variant=minbase --include=sudo bookworm "$root" "$mirror" >/dev/null
	chmod 755 "$root"
	cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
	cp -rT /usr/local/share/ca-certificates "$root/usr/local/share/ca-certificates"
	echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
	chroot "$root" sh -c 'apt-get update -qq && useradd --create-home user'
	touch "$root/run/speakers"
fi
mapfile -t network < <(env | grep -iE '^((https?|no)_proxy|go(proxy|sumdb|flags)|npm_config_registry|pip_index_url|hf_endpoint)=')
# shellcheck disable=SC2016 # The inner shell expands them.
exec unshare --mount sh -ec '
	mount --bind "$0" "$0" && mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev"
	[ -z "${PULSE_SERVER:-}" ] || mount --bind "${PULSE_SERVER#unix:}" "$0/run/speakers"
	exec chroot --userspec user:user "$0" env -i -C /home/user "$@"' "$root" \
	HOME=/home/user USER=user PATH=/usr/bin:/bin LANG=C.UTF-8 PULSE_SERVER=unix:/run/speakers \
	PIP_CERT=/etc/ssl/certs/ca-certificates.crt NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt "${network[@]}" bash -ec "$2"
