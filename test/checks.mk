# The tests and the other checks. They need Linux, and install what they need on Debian or Ubuntu.

TOOLS ?= $(BUILD)/tools
VENV = $(abspath $(TOOLS))/venv/bin
JOBS ?= $(shell nproc)
THIS_CPU := $(patsubst i%86,x86,$(subst aarch64,arm64,$(shell uname -m)))
INSTALL_GROUP = BUILD="$(BUILD)" sh pkgconfig/dependencies.sh
# A recipe that uses these starts with `+`, so that all the makes share one pool of jobs.
SUBMAKE = $(MAKE) --no-print-directory -s TOOLS="$(TOOLS)"
IN_PARALLEL = $(SUBMAKE) $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS)) --output-sync=target

.PHONY: check test test-quick pytest test-safety test-cross test-release lint format compile_commands
.PHONY: fuzz bench standalone hook wheel wheels third-party-sources check-suites python-tests
.PHONY: test-needs test-package cross-builds

check: ## Run the quick C tests. Needs only the build's packages and Check. CK_RUN_SUITE=abi picks one.
	+@CK_EXCLUDE_TAGS="locales slow" $(IN_PARALLEL) check-suites

test: test-needs ## Install what the tests need, real jaato included, and run them.
	+@$(IN_PARALLEL) --output-sync=none check-suites python-tests PYTEST="$(PYTEST_WORKERS) $(PYTEST)"

test-needs:
	@$(INSTALL_GROUP) test
	+@$(IN_PARALLEL) $(LOCALES) $(BUILD)/test/check $(PYTEST_NEEDS) standalone-hook-$(THIS_CPU)

test-release: ## Run what CI leaves for a release: valgrind, every platform, and the deepest checks.
	@$(INSTALL_GROUP) release
	+@$(SUBMAKE) test
	+@$(SUBMAKE) valgrind
	+@$(SUBMAKE) lint TIDY_NODES=225000
	+@$(SUBMAKE) test-cross CROSS_TARGETS="$(TARGETS)"

QUICK_TESTS = $(wildcard $(addprefix test/python/test_,check*.py hint*.py hook.py))

test-quick: ## Run the tests of `check` and of the hints, in under two minutes. Installs nothing.
	@test -f $(TOOLS)/venv/editable || { echo "Run \`make test\` once first: it installs pytest." >&2; exit 1; }
	+@$(IN_PARALLEL) --assume-old=$(TOOLS)/venv/editable python-tests \
	    PYTEST='--numprocesses=$(JOBS) -m "not slow and not jaato" $(QUICK_TESTS) $(PYTEST)'
	@echo "Skipped: the C suites, the other aspects, and each test that needs a jaato turn, a coding"
	@echo "agent, an install or a long wait. \`make test\` runs them all."

pytest: ## Rebuild what changed and run pytest on the source tree. PYTEST="-k zone" passes arguments.
	+@$(IN_PARALLEL) $(PYTEST_NEEDS)
	+@$(SUBMAKE) python-tests

# --- The Check suites, linked with the library's own objects so that faults can be injected.

WRAPPED := malloc free newlocale open64 pread64 fstat64 stat64 lstat64 access readlink statvfs64 \
    opendir readdir64 clock_gettime
LOCALES := $(patsubst %,$(TOOLS)/locales/%.UTF-8,de_DE ps_AF tr_TR)
CHECK_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard test/c/*.c))

$(BUILD)/objects/test/c/%.o: test/c/%.c Makefile | has-check
	@mkdir -p $(@D)
	$(COMPILE) -Wno-unused $(shell $(PKG_CONFIG) --silence-errors --cflags check) -MMD -MP -c -o $@ $<

-include $(CHECK_OBJECTS:.o=.d)

$(BUILD)/test/check: $(OBJECTS) $(CHECK_OBJECTS) test/checks.mk
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.o,$^) $(WRAPPED:%=-Wl,--wrap=%) $(DEPENDENCY_LIBS) \
	    $(shell $(PKG_CONFIG) --libs check) -ldl

.PHONY: has-check
has-check: dependencies
	@$(PKG_CONFIG) --exists check || { \
	    echo "The C tests need Check: the package check, check-devel or check-dev." >&2; exit 1; }

$(TOOLS)/locales/%.UTF-8:
	@mkdir -p $(@D)
	localedef -i $* -f UTF-8 $@

check-suites: $(BUILD)/test/check $(LIBRARY)
	LOCPATH="$(abspath $(TOOLS))/locales" TESTED_LIBRARY="$(abspath $(LIBRARY))" $(RUNNER) $<

# --- The Python tests. They import the source tree; test_install.py tries the real installs.

PYTEST_NEEDS = test-package $(BUILD)/test/composed/environment.so $(BUILD)/test/rows
PYTEST_WORKERS = --numprocesses=$(JOBS) --dist=loadfile

$(BUILD)/test/composed/environment.so: $(PORTABLE_SOURCES:%.c=$(BUILD)/objects/%.o) \
    $(wildcard test/composed/*.c)
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden -shared -o $@ $^ $(DEPENDENCY_LIBS)

# From an archive, the linker takes only the objects whose sources rows.c does not include.
$(BUILD)/test/rows: test/tables/rows.c $(OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@.a && $(AR) qc $@.a $(OBJECTS) && $(AR) s $@.a
	$(COMPILE) -o $@ $< $@.a $(DEPENDENCY_LIBS)

test-package: all $(TOOLS)/venv/editable

# An editable install copies the start-up hook and the library. Links to them stay up to date.
$(TOOLS)/venv/editable: pyproject.toml test/requirements.txt | all
	@BUILD="$(TOOLS)/.." sh pkgconfig/dependencies.sh venv
	JAATO_WHEEL_LIBRARY="$(abspath $(LIBRARY))" "$(VENV)/python" -m pip install -q --no-index \
	    --disable-pip-version-check --no-build-isolation --force-reinstall --no-deps --editable .
	cd $(@D)/lib/python*/site-packages && \
	    ln -sf "$(abspath abi/python/_jaato_environment_hook.py)" . && \
	    ln -sf "$(abspath $(LIBRARY))" jaato_environment/plugins
	ln -sf "$(abspath $(HOOK))" "$(VENV)"
	touch $@

python-tests: $(PYTEST_NEEDS)
	TEST_BUILD="$(abspath $(BUILD))" TEST_TOOLS="$(abspath $(TOOLS))" \
	    JAATO_NATIVE_PLUGIN_PATH="$(abspath $(BUILD))" "$(VENV)/python" -m pytest -q $(PYTEST)

# --- Safety.

CLANG := CC=clang-19 LINK_linux=-shared
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all -DARENA_BLOCK_SIZE=0

.PHONY: sanitizers asan tsan short-fuzz valgrind coverage

test-safety: test-needs ## Run the sanitizers, a short seeded fuzz and coverage.
	@$(INSTALL_GROUP) safety
	+@$(SUBMAKE) sanitizers
	+@$(SUBMAKE) coverage

sanitizers:
	+@$(IN_PARALLEL) asan tsan short-fuzz

asan:
	+@$(SUBMAKE) $(CLANG) BUILD=$(BUILD)/asan CFLAGS="$(SANITIZE) -fsanitize=address,undefined" \
	    RUNNER=FAULT_STRIDE=3 check-suites
	@echo "ASan and UBSan found nothing"

tsan:
	+@$(SUBMAKE) $(CLANG) BUILD=$(BUILD)/tsan CFLAGS="$(SANITIZE) -fsanitize=thread" \
	    RUNNER=FAULT_STRIDE=29 check-suites
	@echo "TSan found nothing"

valgrind:
	+@$(SUBMAKE) check-suites RUNNER="FAULT_STRIDE=29 CK_FORK=no valgrind -q --error-exitcode=1 --leak-check=full \
	    --errors-for-leak-kinds=definite,indirect --show-possibly-lost=no --child-silent-after-fork=yes"
	@echo "valgrind found nothing"

short-fuzz:
	+@$(SUBMAKE) $(FUZZED) fuzzers FUZZ_OPTIONS="-seed=1 -runs=50000"

coverage: test-package
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	+@$(IN_PARALLEL) $(COVERED) $(BUILD)/coverage/test/check $(BUILD)/coverage/test/rows \
	    $(BUILD)/coverage/test/composed/environment.so
	+@$(IN_PARALLEL) $(COVERED) check-suites python-tests PYTEST='$(PYTEST_WORKERS) -m "not slow"'
	@"$(VENV)/gcovr" -j $(JOBS) --exclude test/ --print-summary --fail-under-line 99 \
	    --txt $(BUILD)/coverage/lines.txt $(BUILD)/coverage/objects

COVERED = BUILD=$(BUILD)/coverage CFLAGS="-O0 -g --coverage -fprofile-update=atomic -DARENA_BLOCK_SIZE=0"
FUZZED = $(CLANG) BUILD=$(BUILD)/fuzz CFLAGS="$(SANITIZE) -fsanitize=address,undefined,fuzzer-no-link"
FUZZERS := $(basename $(notdir $(wildcard test/fuzz/*.c)))
FUZZ_SECONDS ?= 300

fuzz: ## Run each fuzzer for FUZZ_SECONDS (300).
	@$(INSTALL_GROUP) safety
	+@$(IN_PARALLEL) $(FUZZED) fuzzers FUZZ_OPTIONS=-max_total_time=$(FUZZ_SECONDS)

.PHONY: fuzzers
fuzzers: $(FUZZERS:%=fuzz-%)
.PRECIOUS: $(BUILD)/fuzzers/%

$(BUILD)/fuzzers/%: test/fuzz/%.c test/fuzz/fuzz.h test/c/read_memory.h $(OBJECTS)
	@mkdir -p $(@D)
	$(COMPILE) -fsanitize=fuzzer -o $@ $< $(OBJECTS) $(DEPENDENCY_LIBS)

# The seeds are read, never written: what a run finds goes to a fresh folder.
SEEDS_elf = /bin/sh
SEEDS_zone = /usr/share/zoneinfo/Europe/Dublin
fuzz-%: $(BUILD)/fuzzers/%
	@rm -rf $<.corpus && mkdir $<.corpus
	@split -l 1 test/fuzz/$*.seeds $<.corpus/seed-
	@for seed in $<.corpus/*; do printf '%b' "$$(cat $$seed)" >$$seed.text; rm $$seed; done
	@$(if $(SEEDS_$*),head -c 4096 $(SEEDS_$*) >$<.corpus/real)
	@$< $(FUZZ_OPTIONS) -max_len=4096 -timeout=10 -artifact_prefix=$<- $<.corpus >$<.log 2>&1 || \
	    { tail -n 50 $<.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $<.log)"

# --- Other platforms.

TARGET ?= native
CPUS ?= x86_64 arm64
MANYLINUX := linux-x86_64 linux-arm64 linux-x86
# Those that can be run here, and one for macOS, whose back end would otherwise go unbuilt.
CROSS_TARGETS := $(MANYLINUX) linux-musl windows-x86_64 darwin-arm64
TARGETS := $(MANYLINUX) linux-musl windows-x86_64 windows-x86 windows-arm64 darwin-arm64 darwin-x86_64
STANDALONE = BUILD="$(BUILD)" sh pkgconfig/standalone.sh
TARGET_GROUP = $(if $(filter native,$(TARGET)),standalone,$(if $(filter $(MANYLINUX),$(TARGET)),manylinux,all_compilers))

standalone: ## Build with jansson and libffi linked in. TARGET picks another platform.
	@$(INSTALL_GROUP) $(TARGET_GROUP)
	@$(STANDALONE) $(TARGET)

hook: ## Build the static hook into build/hook/, for x86_64 and arm64. CPUS=x86_64 picks one.
	@$(INSTALL_GROUP) musl $(if $(filter-out $(THIS_CPU),$(CPUS)),other_musl)
	+@$(IN_PARALLEL) $(CPUS:%=standalone-hook-%)

# A native build needs a glibc as new as this machine's, which is too new to publish.
wheel: TARGET = linux-$(THIS_CPU)
wheel: standalone ## Build the wheel to publish into dist/. TARGET picks another platform.
	@"$(VENV)/python" pkgconfig/pack_wheel.py $(BUILD)/standalone/$(TARGET) dist

wheels: ## Build the wheels of all platforms into dist/.
	@$(INSTALL_GROUP) all_compilers
	+@$(IN_PARALLEL) $(TARGETS:%=standalone-%)
	@for target in $(TARGETS); do \
	    "$(VENV)/python" pkgconfig/pack_wheel.py $(BUILD)/standalone/$$target dist || exit; done

standalone-%: third-party-sources
	@$(STANDALONE) $*

third-party-sources:
	@$(STANDALONE) sources

test-cross: ## Build for other platforms, and run under qemu, musl, Wine and glibc 2.17.
	@$(INSTALL_GROUP) cross
	+@$(SUBMAKE) cross-builds
	@TEST_BUILD="$(abspath $(BUILD))" TEST_TARGETS="$(CROSS_TARGETS)" \
	    "$(VENV)/python" -m pytest -q $(PYTEST_WORKERS) test/cross $(PYTEST)

# One after the other, as this machine's static hook shares a folder with linux-musl.
cross-builds:
	+@$(IN_PARALLEL) all $(CPUS:%=standalone-hook-%)
	+@$(IN_PARALLEL) $(CROSS_TARGETS:%=standalone-%)

# --- Style and cost.

C_FILES = $(shell find plugin.c abi env_probe session test -name '*.[ch]' ! -path 'test/frozen/*')
C_SOURCES = $(filter %.c,$(C_FILES))
PYTHON_FOLDERS := abi pkgconfig test
SHELL_SCRIPTS = .ci/run $(wildcard pkgconfig/*.sh test/needs/*.sh test/released/*.sh test/released/*/*.sh)
SHELLCHECK = $(TOOLS)/shellcheck/bin/shellcheck
COMPILE_COMMANDS := $(BUILD)/compile_commands.json

# Each back end is read with its own system's headers.
system_of = $(firstword $(foreach s,windows darwin,$(if $(findstring sys/$(s),$(1)),$(s))) linux)
HEADERS_linux = $(DEPENDENCY_CFLAGS)
HEADERS_windows = --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include
HEADERS_darwin = --target=arm64-apple-macos11 -isystem $(TOOLS)/zig/lib/zig/libc/include/any-macos-any
flags_of = -std=c11 -I. -Iabi $(DEFINES_$(call system_of,$(1))) $(HEADERS_$(call system_of,$(1)))

compile_commands: ## Write build/compile_commands.json, where clangd and clang-tidy look for it.
	@mkdir -p $(BUILD)
	@printf '{"directory": "%s", "file": "%s", "command": "cc %s %s -c %s"},\n' \
	    $(foreach file,$(C_SOURCES),"$(CURDIR)" $(file) "$(strip $(call flags_of,$(file)))" \
	        '-DPLUGIN_VERSION=\\\"$(VERSION)\\\"' $(file)) | \
	    sed '1s/^/[/; $$s/,$$/]/' >$(COMPILE_COMMANDS)

format: ## Format the C and the Python.
	@$(INSTALL_GROUP) format
	@clang-format-19 -i $(C_FILES)
	@"$(VENV)/ruff" check -q --no-cache --select I --fix $(PYTHON_FOLDERS)
	@"$(VENV)/ruff" format -q --no-cache $(PYTHON_FOLDERS)

LINTERS := lint-format lint-python lint-scripts lint-workflows lint-c
.PHONY: $(LINTERS)

lint: ## Run clang-format, clang-tidy, ruff, mypy, ShellCheck and actionlint.
	@$(INSTALL_GROUP) lint
	+@$(IN_PARALLEL) --keep-going $(LINTERS)

lint-format:
	@clang-format-19 --dry-run --Werror $(C_FILES)
	@"$(VENV)/ruff" format -q --check --no-cache $(PYTHON_FOLDERS)

lint-python:
	@"$(VENV)/ruff" check -q --no-cache $(PYTHON_FOLDERS)
	@"$(VENV)/mypy" --no-error-summary --cache-dir $(BUILD)/mypy

# The scripts in test/needs are sourced, and so have no #! line and use a variable set elsewhere.
lint-scripts:
	@$(INSTALL_GROUP) shellcheck
	@$(SHELLCHECK) $(filter-out test/needs/%,$(SHELL_SCRIPTS))
	@$(foreach script,$(filter test/needs/%,$(SHELL_SCRIPTS)),$(SHELLCHECK) -s sh -e SC2154 $(script) &&) true

lint-workflows:
	@$(TOOLS)/actionlint/bin/actionlint -shellcheck=$(SHELLCHECK) .github/workflows/*.yml

# The steps that the analyzer may take in one function. Its default, 225000, is for a release.
TIDY_NODES := 40000
TIDIED := $(BUILD)/tidy/$(TIDY_NODES)
lint-c: $(C_SOURCES:%.c=$(TIDIED)/%.passed)

# Without carets clang does not count the warnings that it hid in system headers.
$(TIDIED)/%.passed: %.c .clang-tidy | compile_commands
	@clang-tidy-19 --quiet -p $(BUILD) $(addprefix --extra-arg=,-fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)) $<
	@mkdir -p $(@D)
	@clang-19 $(call flags_of,$<) -w -MM -MP -MT $@ -MF $(@:.passed=.d) $<
	@touch $@

-include $(wildcard $(C_SOURCES:%.c=$(TIDIED)/%.d))

$(BUILD)/test/bench: test/bench/bench.c
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $< -ldl

bench: ## Measure speed and size, as ratios. ONLY="projects hook" picks groups.
	@$(INSTALL_GROUP) bench >&2
	+@$(IN_PARALLEL) test-package $(BUILD)/test/bench standalone-hook-$(THIS_CPU) >&2
	@"$(VENV)/python" test/bench/bench.py $(abspath $(BUILD)) $(ONLY)
