# The front door. `make help` lists the targets; docs/building.md has the variables.

PREFIX ?= /usr/local
# Only some shells expand the tilde in `make install PREFIX=~/.local`.
override PREFIX := $(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(PREFIX:~%=%),$(PREFIX))
LIBDIR ?= lib
export VENV ?= $(CURDIR)/.venv

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
RELEASE := $(or $(CARGO_TARGET_DIR),target)/release
BUILD := cargo build
PYTHON := PYTHONPATH=python "$(VENV)/bin/python"
SETUP := external/setup.sh
LIB := $(if $(filter /%,$(LIBDIR)),$(LIBDIR),$(PREFIX)/$(LIBDIR))

# A source's first line may give its options, after "// galileo compile".
KERNEL_FOLDERS := test/kernels examples/mandelbrot examples/vector_sum
MODULES := $(patsubst %.cl,build/modules/%.gmod,$(notdir $(wildcard $(KERNEL_FOLDERS:=/*.cl))))
vpath %.cl $(KERNEL_FOLDERS)

# These reach the programs that read them through the environment, so the shell never parses them.
export WAV PNG

# CDNA 2 and 3, and RDNA 2 to 4.
AMD_TARGETS := gfx90a,gfx942,gfx10-3-generic,gfx11-generic,gfx12-generic

# What `make dist` builds for: every level of this architecture, with the glibc that zig links against.
DIST_TRIPLE := $(shell uname -m)-unknown-linux-gnu
DIST_LEVELS := $(if $(filter x86_64-%,$(DIST_TRIPLE)),x86-64-v2 x86-64-v3 x86-64-v4,aarch64)
DIST_GPUS := sm_75 sm_80 sm_90a sm_100 sm_120 ptx $(AMD_TARGETS) intel-acm-g10
DIST_TARGETS := $(shell echo $(DIST_LEVELS) $(DIST_GPUS) | tr ' ' ,)

# The ptxas and ocloc that `make nvidia` and `make intel` install, after any that the machine has.
export PATH := $(PATH):$(VENV)/nvidia-bin:$(VENV)/ocloc
export GALILEO_ROCM_LIBS ?= $(VENV)/rocm/lib/amdgcn/bitcode

.PHONY: build modules demo test test-full test-whole lint generate bench nvidia amd intel dist install clean help
.NOTPARALLEL:

build: ## Build the library and the command into build/
	@$(SETUP) build
	cargo run --release --locked --package galileo-compiler
	$(BUILD) --release --locked --package galileo-capi --package galileo-cli
	@install -D -C -t build/bin $(RELEASE)/galileo
	@install -D -C $(RELEASE)/libgalileo.so build/lib/libgalileo.so.1
	@install -C -m 644 $(RELEASE)/libgalileo.a build/lib
	@ln -sf libgalileo.so.1 build/lib/libgalileo.so
	@ln -sf ../../build/lib/libgalileo.so.1 python/galileo/libgalileo.so.1

modules: build ## Compile the kernels of the tests, examples and benchmark into build/modules
	@$(MAKE) --no-print-directory --silent $(MODULES)

build/modules/%.gmod: %.cl build/bin/galileo
	@mkdir -p $(@D)
	build/bin/galileo compile $< -o $@ $(shell sed -n '1s|^// galileo compile||p' $<)

demo: ## Make a log-mel spectrogram of speech (WAV=in.wav PNG=out.png)
	@$(SETUP) build demo
	@$(MAKE) --no-print-directory build GALILEO_KERNELS="$${GALILEO_KERNELS:-f32,complex64}"
	@$(PYTHON) examples/spectrogram.py --output="$${PNG:-build/spectrogram.png}" -- $${WAV:+"$$WAV"}

test: modules ## Run the tests
	@$(SETUP) test
	cargo test --workspace --all-features --locked
	$(PYTHON) -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

test-full: modules ## Run the slow checks: packages, sanitizers, other drivers and targets
	@$(SETUP) test test-full libraries nvidia rocm ocloc intel spirv dist pocl7 torch cross
	$(PYTHON) -m pytest -m "slow and not whole"

test-whole: test-full ## Also run the whole of what test-full samples, and each CPU level
	$(PYTHON) -m pytest -m whole

lint: ## Run the linters, and check that generated files are current
	@$(SETUP) build lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --all-features --locked -- --deny warnings
	RUSTDOCFLAGS="--deny warnings" cargo doc --quiet --no-deps --all-features --locked --package galileo
	cargo run --quiet --locked --package galileo-generate -- --check
	tools/check_templates.sh
	"$(VENV)/bin/ruff" check
	"$(VENV)/bin/ruff" format --check
	"$(VENV)/bin/mypy"

generate: ## Rewrite the C functions, the headers, the Python signatures and docs/ops.md
	cargo run --quiet --package galileo-generate

bench: modules ## Time Galileo beside its peers (ARGS="--seed 7 --only fft")
	@$(SETUP) bench
	$(PYTHON) -m benchmark $(ARGS)

nvidia: ## Install the NVIDIA tools, and build with cubins for Hopper and PTX for the rest
	@$(SETUP) build nvidia
	@$(MAKE) --no-print-directory modules GALILEO_TARGETS="$${GALILEO_TARGETS:-host,native,sm_90a,ptx}"

amd: ## Install ROCm's device libraries, and build with code objects for CDNA 2 and 3 and RDNA 2 to 4
	@$(SETUP) build rocm
	@$(MAKE) --no-print-directory modules GALILEO_TARGETS="$${GALILEO_TARGETS:-native,$(AMD_TARGETS)}"

intel: ## Install ocloc, and build with binaries for Arc A750 and A770 and for Tiger Lake
	@$(SETUP) build ocloc
	@$(MAKE) --no-print-directory modules GALILEO_TARGETS="$${GALILEO_TARGETS:-native,intel-acm-g10,intel-tgllp}"

dist: ## Make a wheel and a C archive in dist/ for any Linux with glibc 2.28, and the usual GPUs
	@$(SETUP) build nvidia rocm ocloc dist
	@PATH="$(VENV)/bin:$$PATH" CARGO_ENCODED_RUSTFLAGS="-L$(CURDIR)/packaging/no_loader" \
		$(MAKE) --no-print-directory build \
		GALILEO_TARGETS="$${GALILEO_TARGETS:-$(DIST_TARGETS)}" \
		BUILD="cargo-zigbuild zigbuild --target $(DIST_TRIPLE).2.28" \
		RELEASE="$(dir $(RELEASE))$(DIST_TRIPLE)/release"
	packaging/dist.sh $(VERSION)

install: ## Install what `make` built under PREFIX (also DESTDIR and LIBDIR)
	@test -f build/lib/libgalileo.so.1 || $(MAKE) --no-print-directory build
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" include/galileo.h include/galileo.hpp
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include/galileo" include/galileo/*
	install -D -t "$(DESTDIR)$(PREFIX)/bin" build/bin/galileo
	install -D -t "$(DESTDIR)$(LIB)" build/lib/libgalileo.so.1
	install -m 644 build/lib/libgalileo.a "$(DESTDIR)$(LIB)"
	ln -sf libgalileo.so.1 "$(DESTDIR)$(LIB)/libgalileo.so"
	install -d "$(DESTDIR)$(LIB)/pkgconfig" "$(DESTDIR)$(LIB)/cmake/Galileo"
	install -m 644 packaging/GalileoAddKernel.cmake "$(DESTDIR)$(LIB)/cmake/Galileo"
	@include=$$(realpath -m -s --relative-to="$(LIB)" "$(PREFIX)/include"); \
	for file in pkgconfig/galileo.pc pkgconfig/galileo-static.pc \
			cmake/Galileo/GalileoConfig.cmake cmake/Galileo/GalileoConfigVersion.cmake; do \
		sed "s|@VERSION@|$(VERSION)|; s|@INCLUDE_FROM_LIB@|$$include|" "packaging/$${file##*/}.in" \
			> "$(DESTDIR)$(LIB)/$$file" || exit; \
	done

clean: ## Remove what was built, but not the kernel cache
	rm -rf build python/galileo/libgalileo.so.1
	cargo clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' Makefile
