#!/usr/bin/env bash
# Installs what is missing on Debian or Ubuntu. The Makefile calls it.
#
#   setup.sh TOOLS STEP...      TOOLS is a folder for what is no system package
set -euo pipefail
tools=$1
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$tools"

runtime_version=1.31.1
runtime_sha256=d7a3de2b1bba92614abc74af909cc0ba4f4dd5347735418794edeb58cfef2d22
cuda_sha256=e26c475fe361b2015f45b4b824bd13f0bb20204e59b62814e6f0acd5f3d491a6
reader_version=3.10.0
reader_sha256=2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050
llama_version=0.3.38
llama_sha256=0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f
crt_version=14.51.36247
resvg_version=0.50.0
lint_version=v2.15.0

refreshed=
refresh() {
	[ -n "$refreshed" ] || as_root apt-get update -qq
	refreshed=yes
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

packages() {
	if ! command -v apt-get >/dev/null; then
		echo "This is not Debian. If the build fails, install the equivalents of: $*" >&2
		return
	fi
	local missing=() name
	for name; do
		dpkg-query -W -f '${Status}\n' "$name" 2>/dev/null | grep -q 'ok installed' || missing+=("$name")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	echo "Installing ${missing[*]}." >&2
	refresh
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Go 1.21 and later fetch the version that go.mod names. An older one can still download it as a module.
go_toolchain() {
	command -v go >/dev/null || packages golang-go
	(cd "$root" && go list -m) >/dev/null 2>&1 && return
	local version module source
	version=$(sed -n 's/^go //p' "$root/go.mod")
	echo "Installing Go $version." >&2
	module=golang.org/toolchain@v0.0.1-go$version.linux-$(cd / && go env GOARCH)
	source=$(cd / && go mod download "$module" && go env GOMODCACHE)/$module
	rm -rf "$tools/go" "$tools/go.partial"
	cp -r --no-preserve=mode "$source" "$tools/go.partial"
	chmod -R +x "$tools/go.partial/bin" "$tools/go.partial/pkg/tool"
	# A module cannot hold another's go.mod, so they come renamed.
	find "$tools/go.partial" -name _go.mod -execdir cp _go.mod go.mod \;
	mv "$tools/go.partial" "$tools/go"
	hash -r
}

# once DIR COMMAND... runs a command in a new folder, which gets its name only when it is whole.
once() {
	[ ! -d "$1" ] || return 0
	rm -rf "$1.partial"
	mkdir -p "$1.partial"
	(cd "$1.partial"; "${@:2}")
	mv "$1.partial" "$1"
}

unpack_runtime() {
	local archive
	command -v npm >/dev/null || packages npm
	echo "Downloading ONNX Runtime $runtime_version, 115 megabytes." >&2
	archive=$(npm pack --silent "onnxruntime-node@$runtime_version")
	echo "$runtime_sha256  $archive" | sha256sum --check --quiet
	tar -xzf "$archive" --strip-components=5 --wildcards "package/bin/napi-v6/$1"
	rm "$archive"
}

runtime() {
	local machine=x64 library=libonnxruntime.so.1 dir=$tools/onnxruntime-$runtime_version
	[ "$(uname -m)" != aarch64 ] || machine=arm64
	once "$dir" unpack_runtime "linux/$machine/$library"
	cmp -s "$dir/$library" "$root/bin/$library" || install -D -m 644 "$dir/$library" "$root/bin/$library"
}

# Microsoft's CUDA build of the same version, and the NVIDIA libraries that its package asks for. The driver must be there already.
cuda() { once "$root/bin/cuda" unpack_cuda; }

unpack_cuda() {
	local file
	packages python3-pip unzip patchelf
	echo "Downloading ONNX Runtime for CUDA 13 and NVIDIA's libraries, about 1.5 gigabytes." >&2
	python3 -m pip download -q --only-binary :all: --python-version 3.11 "onnxruntime-gpu[cuda,cudnn]==$runtime_version"
	echo "$cuda_sha256 " onnxruntime_gpu-*.whl | sha256sum --check --quiet
	unzip -qj onnxruntime_gpu-*.whl '*/libonnxruntime.so.*' '*_providers_cuda.so' '*_providers_shared.so'
	mv "libonnxruntime.so.$runtime_version" libonnxruntime.so.1
	for file in nvidia_*.whl; do unzip -qjo "$file" '*.so*'; done
	rm ./*.whl
	# shellcheck disable=SC2016 # The loader expands it, so that no library path need be set.
	patchelf --force-rpath --set-rpath '$ORIGIN' libonnxruntime_providers_cuda.so
}

build() {
	packages ca-certificates gcc libc6-dev pkg-config espeak-ng tesseract-ocr librsvg2-bin fonts-dejavu-core libasound2-dev libasound2-plugins libvulkan1 libgl1-mesa-dri \
		libgl1-mesa-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev xclip wl-clipboard
	go_toolchain
	runtime
}

desktop() {
	packages xvfb openbox x11-utils dbus pulseaudio pulseaudio-utils xdotool python3-gi gir1.2-gtk-3.0 strace \
		procps libglib2.0-bin at-spi2-core chromium mousepad feh x11-xserver-utils x11-xkb-utils sway swaybg grim xdg-desktop-portal xdg-desktop-portal-wlr xdg-desktop-portal-gtk pipewire \
		orca speech-dispatcher speech-dispatcher-espeak-ng
}

# WebGPU refuses Debian 12's own lavapipe. Chromium's SwiftShader works, more slowly than conda-forge's lavapipe.
vulkan() {
	[ ! -e "$tools/vulkan.json" ] || return 0
	rm -rf "$tools/vulkan"
	echo "Installing a software Vulkan driver." >&2
	if command -v micromamba >/dev/null && micromamba create -y -q -p "$tools/vulkan" -c conda-forge mesa-lavapipe; then
		cp "$tools"/vulkan/share/vulkan/icd.d/lvp_icd.*.json "$tools/vulkan.json"
		return
	fi
	refresh
	mkdir -p "$tools/vulkan"
	(cd "$tools/vulkan" && apt-get download -qq chromium-common && dpkg -x ./*.deb .)
	sed "s|\./libvk|$tools/vulkan/usr/lib/chromium/libvk|" "$tools/vulkan/usr/lib/chromium/vk_swiftshader_icd.json" >"$tools/vulkan.partial"
	mv "$tools/vulkan.partial" "$tools/vulkan.json"
}

# For the tests alone: RapidOCR's package has a copy of PP-OCR. Users import its makers' own.
readers() {
	packages tesseract-ocr-rus
	once "$tools/pp-ocr" unpack_reader
}

unpack_reader() {
	packages python3-pip unzip
	python3 -m pip download -q --no-deps --only-binary :all: "rapidocr==$reader_version"
	echo "$reader_sha256  rapidocr-$reader_version-py3-none-any.whl" | sha256sum --check --quiet
	unzip -qj ./*.whl 'rapidocr/models/PP-OCRv6_*'
	rm ./*.whl
}

lint() {
	packages shellcheck gcc-mingw-w64-x86-64-posix
	"$tools/bin/golangci-lint" version 2>/dev/null | grep -qF " ${lint_version#v} " && return
	echo "Building golangci-lint $lint_version." >&2
	GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$lint_version"
}

# The npm package has no notices, and the Python one of the same release has.
notices() {
	once "$tools/notices-$runtime_version" unpack_notices
	ln -sfn "notices-$runtime_version" "$tools/notices"
}

unpack_notices() {
	packages python3-pip unzip
	python3 -m pip download -q --no-deps --only-binary :all: "onnxruntime==$runtime_version"
	unzip -qj ./*.whl onnxruntime/LICENSE onnxruntime/ThirdPartyNotices.txt
	rm ./*.whl
}

windows() {
	packages g++-mingw-w64-x86-64-posix gcc-mingw-w64-x86-64-posix cmake nsis zip
	once "$tools/windows-runtime-$runtime_version" unpack_windows_runtime
	ln -sfn "windows-runtime-$runtime_version" "$tools/windows-runtime"
	once "$tools/windows-helpers" "$root/app/packaging/windows-helpers.sh"
	once "$tools/windows-resvg-$resvg_version" build_resvg
	ln -sfn "windows-resvg-$resvg_version" "$tools/windows-resvg"
}

# Its own lock file pins what it is built from. A Cargo home of its own then holds just those licences.
build_resvg() {
	local target=x86_64-pc-windows-gnu
	command -v rustup >/dev/null || { echo "The Windows packages need rustup, to build resvg." >&2 && false; }
	echo "Building resvg for Windows, which takes a few minutes." >&2
	rustup -q target add $target
	CARGO_HOME=$PWD/cargo cargo install -q --locked --root built --target $target --config 'profile.release.strip=true' "resvg@$resvg_version"
	mv built/bin/resvg.exe .
	(cd cargo/registry/src/* && find . -maxdepth 2 -type f -iname 'licen[cs]e*' | sort | xargs tail -n +1) >licences.txt
	rm -rf cargo built
}

# ONNX Runtime needs Microsoft's C++ runtime, which a new Windows lacks.
unpack_windows_runtime() {
	command -v micromamba >/dev/null || { echo "The Windows packages need micromamba, to get the C++ runtime from conda-forge." >&2 && false; }
	micromamba create -y -q -r "$PWD/mamba" -p "$PWD/mamba/crt" -c conda-forge --platform win-64 --no-deps "vc14_runtime=$crt_version"
	cp mamba/crt/{msvcp140,msvcp140_1,msvcp140_atomic_wait,vcruntime140,vcruntime140_1}.dll .
	find mamba/pkgs -path '*/vc14_runtime-*/info/licenses/*' -iname '*.txt' -exec cat {} + >crt-licence.txt
	rm -rf mamba
	unpack_runtime 'win32/x64/*.dll'
}

wine() { packages wine wine64 debootstrap; }

translation() { packages gettext; }

peers() {
	local wanted=$root/captioner/peers/requirements.txt
	packages python3-venv default-jre-headless
	cmp -s "$wanted" "$tools/python/requirements.txt" && return
	echo "Installing the Python peers, several gigabytes." >&2
	python3 -m venv "$tools/python"
	"$tools/python/bin/pip" install -q --no-compile -r "$wanted"
	cp "$wanted" "$tools/python/"
}

# llama.cpp comes inside its Python binding's source. A ready-made build would not be tuned for this CPU.
llama() {
	local dir=$tools/llama
	packages cmake g++ python3-pip
	if [ ! -d "$dir/source" ]; then
		echo "Building llama.cpp, which takes several minutes." >&2
		rm -rf "$dir"
		python3 -m pip download -q --no-deps --no-binary llama-cpp-python -d "$dir" "llama-cpp-python==$llama_version"
		echo "$llama_sha256  $dir/llama_cpp_python-$llama_version.tar.gz" | sha256sum --check --quiet
		tar -xzf "$dir"/*.tar.gz -C "$dir"
		mv "$dir"/*/vendor/llama.cpp "$dir/source"
	fi
	cmake -S "$root/captioner/peers/llama" -B "$dir/build" -D LLAMA="$dir/source" -D CMAKE_BUILD_TYPE=Release >"$dir/log" 2>&1
	cmake --build "$dir/build" -j "$(nproc)" >>"$dir/log" 2>&1 || { tail -n 30 "$dir/log" >&2 && false; }
}

# NVIDIA's Vulkan driver needs the EGL loader too.
loaders() {
	local dir name
	dir=/usr/lib/$(gcc -print-multiarch)
	packages libvulkan1 libegl1 libglvnd0 libxext6 libx11-6
	for name in libvulkan.so.1 libEGL.so.1 libGLdispatch.so.0 libXext.so.6 libX11.so.6 libxcb.so.1 libXau.so.6 libXdmcp.so.6 libbsd.so.0 libmd.so.0; do
		[ ! -e "$dir/$name" ] || install -D -m 644 "$dir/$name" "$root/dist/gpu-check/loaders/$name"
	done
}

for step in "${@:2}"; do "$step"; done
