# TOOLS holds what set-up downloads, and the tests' own models.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/descry-build
export PATH := $(TOOLS)/go/bin:$(TOOLS)/bin:$(PATH)
SETUP = app/packaging/setup.sh "$(TOOLS)"
PULL = DESCRY_HOME="$(TOOLS)/home" bin/descry models pull
IMPORT_READER = DESCRY_HOME="$(TOOLS)/home" bin/descry models import --replace pp-ocr "$(TOOLS)/pp-ocr"
GO_TEST = env DESCRY_TEST_HOME="$(TOOLS)/home" DESCRY_TEST_PYTHON="$(TOOLS)/python/bin/python" VK_ICD_FILENAMES="$(TOOLS)/vulkan.json" go test -count 1
PACKAGE = app/packaging/package.sh "$(TOOLS)"
FOR_WINDOWS = env GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc-posix
# These have files for one system, and need no Fyne, which is slow to cross-build.
WINDOWS_PARTS = $(sort $(dir $(shell find ./app ./models ./speech -name '*_windows.go')))
PREFIX ?= $(HOME)/.local
SAMPLE = assets/samples/rocket.jpg
# ONLY narrows `acceptance` and `bench` to the names that match it.
ONLY ?= .

.PHONY: run test lint build console acceptance bench gpu-check setup cuda install package package-linux package-windows fuzz
.NOTPARALLEL:

ifeq ($(DISPLAY),)
run: console
	bin/descry describe --yes --speak $(SAMPLE)
else
run: build
	bin/descry-desktop --yes
endif

setup:
	@$(SETUP) build

console: setup
	env go build -o bin/ ./app/cmd/descry

# A blinking caret would repaint the whole window, which is costly with no graphics card.
build: console
	env go build -tags no_animations -o bin/ ./app/cmd/descry-desktop

cuda:
	@$(SETUP) cuda

install: build
	@$(SETUP) notices
	$(PACKAGE) install_under "$(PREFIX)"

package: package-linux package-windows

package-linux: build
	@$(SETUP) notices
	$(PACKAGE) linux

package-windows: setup
	@$(SETUP) notices windows
	$(FOR_WINDOWS) go build -ldflags '-s -w -extldflags -static' -o dist/windows/ ./app/cmd/descry
	$(FOR_WINDOWS) go build -tags no_animations -ldflags '-s -w -extldflags -static -H windowsgui' -o dist/windows/ ./app/cmd/descry-desktop
	$(FOR_WINDOWS) $(PACKAGE) windows

test: build
	@$(SETUP) desktop vulkan readers
	$(PULL) smolvlm-500m ljspeech resnet-50 siglip
	$(IMPORT_READER)
	@test -d ../shared/data || echo "There is no ../shared/data, so the tests that need it will be skipped."
	$(GO_TEST) -p 1 -timeout 30m ./...

lint: setup
	@$(SETUP) lint
	env go vet -tags acceptance ./...
	env golangci-lint run
	$(FOR_WINDOWS) golangci-lint run --tests=false $(WINDOWS_PARTS)
	env GOOS=darwin CGO_ENABLED=0 go build $(filter ./app/%,$(WINDOWS_PARTS))
	shellcheck .ci/run app/packaging/*.sh app/internal/endtoend/testdata/*.sh

acceptance: build
	@$(SETUP) desktop vulkan readers peers wine
	$(IMPORT_READER)
	$(PULL) smolvlm-500m smolvlm-256m ljspeech resnet-50 siglip
	"$(TOOLS)/python/bin/mypy" --strict --ignore-missing-imports --allow-untyped-calls --allow-subclassing-any captioner/peers app/internal/endtoend/testdata/*.py
	$(GO_TEST) -tags acceptance -p 1 -timeout 0 -v -run '^TestAcceptance.*($(ONLY))' ./...

bench: build
	@$(SETUP) desktop readers peers llama
	$(IMPORT_READER)
	$(PULL) smolvlm-500m siglip ljspeech
	$(GO_TEST) -tags acceptance -p 1 -timeout 0 -run '^$$' -bench '$(ONLY)' -benchtime 1x ./captioner/... ./app/...

# `make test` tries each fuzzer's seeds, and this goes on from them.
fuzz: setup
	grep -rEo --include '*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ name; do \
		$(GO_TEST) -run '^$$' -fuzz "^$$name$$" -fuzzminimizetime 20x -fuzztime $(or $(TIME),1m) "$${file%/*}" || exit; \
	done

# Debian 12's xgettext has no Go, and JavaScript's strings are near enough.
dist/descry.pot: $(wildcard app/internal/narrator/wording*.go)
	@$(SETUP) translation
	mkdir -p dist
	xgettext --language=JavaScript --from-code=UTF-8 --keyword=tr --keyword=counted:1,2 --output=$@ $^

# dist/gpu-check runs on a machine with no network: copy it there, and start `run`.
gpu-check: dist/gpu-check
	dist/gpu-check/run $(FLAGS)

.PHONY: dist/gpu-check
dist/gpu-check: setup
	@$(SETUP) loaders
	env go build -ldflags '-s -w' -o $@/ ./captioner/cmd/gpu-check
	cp bin/libonnxruntime.so.1 $@/
	install app/packaging/gpu-check.sh $@/run
	test "$$(du -sm $@ | cut -f1)" -le 64
