#!/usr/bin/env bash
# Cross-builds espeak-ng and Tesseract from Debian's sources, which apt checks against Debian's signature.
# It fills the current folder: `helpers` goes beside the programs, and `sources` with the packages, as the GPL asks.
set -euo pipefail
out=$PWD
mkdir -p work/lists/partial helpers/tessdata/configs sources
cd work
work=$PWD

echo "Building espeak-ng and Tesseract for Windows, which takes several minutes." >&2
# shellcheck disable=SC2016 # apt expands it.
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
printf 'Types: deb deb-src\nURIs: %s\nSuites: bookworm trixie\nComponents: main\n' "$mirror" >debian.sources
apt=(apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$work" -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work"
	-o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
# Debian 13 has the first espeak-ng that builds with CMake.
"${apt[@]}" source --download-only espeak-ng/trixie {leptonlib,tesseract}/bookworm
"${apt[@]}" download espeak-ng-data/trixie tesseract-ocr-{eng,osd}/bookworm
for package in ./*.deb; do dpkg -x "$package" data; done

compile() {
	mkdir "$1"
	tar -xf "$1"_*.orig.tar.?z -C "$1" --strip-components=1
	if ! {
		cmake -S "$1" -B "$1/out" -D CMAKE_SYSTEM_NAME=Windows -D CMAKE_SYSTEM_PROCESSOR=AMD64 -D CMAKE_BUILD_TYPE=Release -D BUILD_SHARED_LIBS=OFF \
			-D CMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -D CMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -D CMAKE_RC_COMPILER=x86_64-w64-mingw32-windres \
			-D CMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' -D CMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -D CMAKE_EXE_LINKER_FLAGS="-static -s -L$work/built/lib" \
			-D "CMAKE_INSTALL_PREFIX=$work/built" -D "CMAKE_PREFIX_PATH=$work/built" -D CMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -D SW_BUILD=OFF \
			-D FETCHCONTENT_FULLY_DISCONNECTED=ON "${@:3}" && cmake --build "$1/out" -j "$(nproc)" --target "$2"
	} >log 2>&1; then
		tail -n 30 log >&2
		exit 1
	fi
}

# It would fetch sonic, which it does not use here, unless told that there is one.
compile espeak-ng espeak-ng-bin -DSONIC_{LIB,INC}=unused -DUSE_{MBROLA,LIBSONIC,LIBPCAUDIO,SPEECHPLAYER,ASYNC}=OFF -D ENABLE_TESTS=OFF
cp espeak-ng/out/src/espeak-ng.exe "$out/helpers/"
cp -r data/usr/lib/*/espeak-ng-data "$out/helpers/"
cp espeak-ng_* "$out/sources/"

# Descry gives Tesseract only BMP, so it needs no picture library.
compile leptonlib install -DCMAKE_DISABLE_FIND_PACKAGE_{ZLIB,PNG,GIF,JPEG,TIFF}=ON
# Its source names this library as only Windows would find it.
ln -s "$(x86_64-w64-mingw32-gcc-posix -print-file-name=libws2_32.a)" built/lib/libWs2_32.a
compile tesseract tesseract -D BUILD_TRAINING_TOOLS=OFF -DDISABLE_{ARCHIVE,CURL}=ON -D GRAPHICS_DISABLED=ON
cp tesseract/out/bin/tesseract.exe "$out/helpers/"
cp data/usr/share/tesseract-ocr/*/tessdata/*.traineddata "$out/helpers/tessdata/"
cp tesseract/tessdata/configs/tsv "$out/helpers/tessdata/configs/"

tail -n +1 espeak-ng/COPYING* leptonlib/leptonica-license.txt tesseract/LICENSE >"$out/licences.txt"
cd "$out"
rm -rf work
