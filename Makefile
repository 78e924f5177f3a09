# `make help` lists the targets. Works with GNU make 3.81 and later.

VERSION := $(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' abi/python/jaato_environment/__init__.py)

PREFIX ?= /usr/local
BUILD ?= build
PYTHON ?= python3
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

# The system that the compiler builds for: linux, darwin or windows.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
SYSTEM ?= $(if $(findstring apple,$(MACHINE)),darwin,$(if $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),windows,linux))

SUFFIX_linux := so
SUFFIX_darwin := dylib
SUFFIX_windows := dll
# The files of env_probe/sys that each system uses, by how their names start.
SYS_linux := cpuid posix linux
SYS_darwin := cpuid posix darwin
SYS_windows := cpuid windows
DEFINES_linux := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
DEFINES_darwin := -D_DARWIN_C_SOURCE
DEFINES_windows := -U_WIN32_WINNT -D_WIN32_WINNT=0x0601 -D__USE_MINGW_ANSI_STDIO=1
HARDEN_linux := -fstack-protector-strong
LINK_linux := -shared -Wl,--version-script=abi/exports.map,-z,defs,-z,relro,-z,now,--gc-sections
LINK_darwin := -dynamiclib -Wl,-exported_symbol,_jaato_plugin_init
LINK_windows := -shared -static-libgcc
LIBS_windows := -ladvapi32
HOOK_LINK_linux := -Wl,--as-needed,-z,relro,-z,now,--gc-sections
HOOK_LIBS_linux := -ldl

LIBRARY := $(BUILD)/environment.$(SUFFIX_$(SYSTEM))
HOOK := $(if $(filter windows,$(SYSTEM)),,$(BUILD)/jaato-env-hook)
# The hook has one of the two files of abi/hook/library: it loads the library, or has it inside.
HOOK_OBJECTS := $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard abi/hook/*.c abi/hook/clients/*.c))
LOADED := $(BUILD)/objects/abi/hook/library/loaded.o
LINKED := $(BUILD)/objects/abi/hook/library/linked.o
PORTABLE_SOURCES := plugin.c \
    $(filter-out env_probe/sys/%,$(wildcard env_probe/*.c env_probe/*/*.c env_probe/*/*/*.c session/*.c))
SOURCES := $(PORTABLE_SOURCES) $(wildcard $(SYS_$(SYSTEM):%=env_probe/sys/%*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/objects/%.o)

DEPENDENCY_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags jansson libffi 2>/dev/null)
DEPENDENCY_LIBS ?= $(shell $(PKG_CONFIG) --libs jansson libffi)
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes \
    -Wmissing-prototypes $(if $(WERROR),-Werror)
LANGUAGE = -std=c11 -I. $(DEFINES_$(SYSTEM)) -DPLUGIN_VERSION='"$(VERSION)"' $(DEPENDENCY_CFLAGS)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(HARDEN_$(SYSTEM)) $(CPPFLAGS) $(CFLAGS)
LINK ?= $(CC) $(CFLAGS) $(LINK_$(SYSTEM)) $(LDFLAGS)
LINK_HOOK ?= $(CC) $(CFLAGS) $(HOOK_LINK_$(SYSTEM)) $(LDFLAGS)

# `make -s` is silent.
SAY := $(if $(findstring s,$(filter-out --%,$(firstword -$(MAKEFLAGS)))),true,echo)

.PHONY: all dependencies run install uninstall clean help
.DELETE_ON_ERROR:

all: $(LIBRARY) $(HOOK) ## Build the library and the hook. Installs nothing.

$(LIBRARY): $(OBJECTS) abi/exports.map
	@$(SAY) "  LINK $@"
	@$(LINK) -o $@ $(OBJECTS) $(DEPENDENCY_LIBS) $(LIBS_$(SYSTEM))

$(BUILD)/jaato-env-hook: $(HOOK_OBJECTS) $(LOADED)
	@$(SAY) "  LINK $@"
	@$(LINK_HOOK) -o $@ $^ $(DEPENDENCY_LIBS) $(HOOK_LIBS_$(SYSTEM))

# For `make hook`, which gives it a compiler for musl: a static glibc would still load NSS.
$(BUILD)/static-hook: $(HOOK_OBJECTS) $(LINKED) $(OBJECTS)
	@$(LINK_HOOK) -static -o $@ $^ $(DEPENDENCY_LIBS)

$(BUILD)/objects/%.o: %.c Makefile | dependencies
	@$(SAY) "  CC   $<"
	@mkdir -p $(@D)
	@$(COMPILE) -fPIC -fvisibility=hidden -ffunction-sections -MMD -MP -c -o $@ $<

$(BUILD)/objects/plugin.o: abi/python/jaato_environment/__init__.py
-include $(patsubst %.o,%.d,$(OBJECTS) $(HOOK_OBJECTS) $(LOADED) $(LINKED))

dependencies:
ifeq ($(origin DEPENDENCY_LIBS),file)
	@test -n "$(MACHINE)" && $(PKG_CONFIG) --exists 'jansson >= 2.13' libffi 2>/dev/null || \
	    { sh pkgconfig/dependencies.sh --advise >&2; exit 1; }
endif

run: ## Install what the build needs, build, and show this machine. ASPECT=tools picks one.
	@sh pkgconfig/dependencies.sh run >&2
	@$(MAKE) --no-print-directory -s all >&2
	@PYTHONPATH=abi/python JAATO_NATIVE_PLUGIN_PATH="$(abspath $(BUILD))" \
	    exec $(PYTHON) -B -m jaato_environment $(ASPECT)

PLUGIN_DIR = $(DESTDIR)$(PREFIX)/lib/jaato/plugins
BIN_DIR = $(DESTDIR)$(PREFIX)/bin
INCLUDE_DIR = $(DESTDIR)$(PREFIX)/include
PC_DIR = $(DESTDIR)$(PREFIX)/lib/pkgconfig

install: all ## Install the library, the hook, the header and the .pc file. Honours PREFIX and DESTDIR.
	install -d "$(PLUGIN_DIR)" "$(INCLUDE_DIR)" "$(PC_DIR)"
	install -m 755 $(LIBRARY) "$(PLUGIN_DIR)"
	$(if $(HOOK),install -d "$(BIN_DIR)" && install -m 755 $(HOOK) "$(BIN_DIR)")
	install -m 644 abi/jaato_plugin.h "$(INCLUDE_DIR)"
	{ printf 'prefix=%s\n' "$(PREFIX)"; sed 's/@VERSION@/$(VERSION)/' pkgconfig/jaato-plugin.pc.in; } \
	    >"$(PC_DIR)/jaato-plugin.pc"
	chmod 644 "$(PC_DIR)/jaato-plugin.pc"

uninstall: ## Remove what `install` put there.
	rm -f "$(PLUGIN_DIR)/$(notdir $(LIBRARY))" "$(INCLUDE_DIR)/jaato_plugin.h" \
	    "$(PC_DIR)/jaato-plugin.pc" "$(BIN_DIR)/jaato-env-hook"
	@rmdir "$(PLUGIN_DIR)" "$(DESTDIR)$(PREFIX)/lib/jaato" 2>/dev/null || true

clean: ## Remove all that was built, and the tests' tools with it.
	rm -rf $(BUILD) dist

help: ## List the targets.
	@sed -n 's/^\([a-z_-]*\):.*## /\1|/p' Makefile test/checks.mk | \
	    awk -F'|' '{ printf "%-17s %s\n", $$1, $$2 }'

include test/checks.mk
