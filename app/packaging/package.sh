#!/usr/bin/env bash
# Lays out what has been built. The Makefile calls it, from the checkout.
#
#   package.sh TOOLS linux | windows | install_under PREFIX
set -euo pipefail
umask 022
tools=$1
here=app/packaging
id=app.descry.Descry
version=$(sed -n 's/^Version = "\(.*\)"/\1/p' FyneApp.toml)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

section() {
	printf '\n\n== %s ==\n\n' "$1"
	cat "${@:2}"
}

notices() {
	local module dir files
	cat $here/notices.txt
	section Descry LICENSE assets/README.md
	section WordNet captioner/metrics/wordnet/LICENSE
	section "ONNX Runtime" "$tools"/notices/*
	section Go "$(go env GOROOT)/LICENSE"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./app/cmd/... | sort -u | while read -r module dir; do
		mapfile -t files < <(find "$dir" -type f ! -name '*.go' \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'unlicense' \) | sort)
		section "$module" /dev/null "${files[@]}"
	done
}

# The programs find the runtime beside themselves, so `bin` has only links.
lay_out() {
	local top=$1 share=$1/share name
	install -D -t "$top/lib/descry" -s bin/descry bin/descry-desktop
	install -m 644 bin/libonnxruntime.so.1 "$top/lib/descry/"
	mkdir -p "$top/bin" "$share"/{man/man1,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
	for name in descry descry-desktop; do ln -sfn "../lib/descry/$name" "$top/bin/$name"; done
	install -D -m 644 $here/descry.desktop "$share/applications/$id.desktop"
	install -D -m 644 assets/icon.svg "$share/icons/hicolor/scalable/apps/$id.svg"
	install -D -m 644 -t "$share/doc/descry/docs" docs/*
	install -m 644 README.md LICENSE "$share/doc/descry/"
	notices >"$share/doc/descry/copyright"
	go run ./$here/manpages "$share/man/man1"
	install -m 644 $here/descry-desktop.1 "$share/man/man1/"
	bin/descry completion bash >"$share/bash-completion/completions/descry"
	bin/descry completion zsh >"$share/zsh/vendor-completions/_descry"
	bin/descry completion fish >"$share/fish/vendor_completions.d/descry.fish"
}

install_under() {
	local prefix quoted
	prefix=$(realpath -m "${1/#\~/$HOME}")
	lay_out "$prefix"
	[ ! -d bin/cuda ] || cp -r bin/cuda "$prefix/lib/descry/"
	# The prefix may not be on the desktop's PATH.
	quoted=$(sed -e 's/\\/\\\\\\\\/g' -e 's/["`$]/\\\\&/g' -e 's/%/%%/g' <<<"$prefix")
	{ grep -v ^Exec= $here/descry.desktop && printf 'Exec="%s/bin/descry-desktop" %%F\n' "$quoted"; } >"$prefix/share/applications/$id.desktop"
	echo "Installed Descry $version. To start it, run $prefix/bin/descry-desktop"
}

linux() {
	local machine
	machine=$(dpkg --print-architecture)
	mkdir -p dist "$stage/root/DEBIAN"
	lay_out "$stage/root/usr"
	tar -czf "dist/descry-$version-linux-$machine.tar.gz" --owner 0 --group 0 -C "$stage/root" --transform "s/^usr/descry-$version/" usr
	gzip -9n "$stage"/root/usr/share/man/man1/*
	sed -e "s/@VERSION@/$version/" -e "s/@MACHINE@/$machine/" -e "s/@SIZE@/$(du -sk "$stage/root" | cut -f1)/" \
		-e "s/@LIBC@/$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)/" $here/control >"$stage/root/DEBIAN/control"
	dpkg-deb --build --root-owner-group -z 1 "$stage/root" "dist/descry_${version}_$machine.deb"
}

windows() {
	local top=$stage/Descry name=$PWD/dist/descry-$version-windows-amd64
	mkdir "$top"
	cp -r dist/windows/*.exe "$tools"/windows-runtime/*.dll "$tools/windows-helpers/helpers" README.md LICENSE docs "$top/"
	cp "$tools/windows-resvg/resvg.exe" "$top/helpers/"
	{
		notices
		section "Microsoft Visual C++ runtime" "$tools/windows-runtime/crt-licence.txt"
		section "espeak-ng, Leptonica and Tesseract" "$tools/windows-helpers/licences.txt"
		section "resvg and its crates" "$tools/windows-resvg/licences.txt"
	} >"$top/NOTICES.txt"
	rm -f "$name.zip"
	(cd "$stage" && zip -qr "$name.zip" Descry)
	tar -cf "$name-espeak-ng-source.tar" -C "$tools/windows-helpers/sources" .
	# The uninstaller removes only what was installed, since the user may choose a folder that has other things.
	(cd "$top" && find . -depth -mindepth 1 \( -type d -printf 'RMDir ' -o -printf 'Delete ' \) -printf '"@/%P"\n') | sed -e 's|/|\\|g' -e "s/@/\$INSTDIR/" >"$stage/remove.nsh"
	makensis -V2 "-DVERSION=$version" "-DSTAGE=$stage" "-DOUTPUT=$name-setup.exe" $here/installer.nsi
}

"${@:2}"
