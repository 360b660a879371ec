# `make` builds build/rollaudit. CONTRIBUTING.md lists the other targets; their recipes are in mk/.
VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config

# Link-time optimisation takes a tenth off the audit of a large log, where the toolchain has it.
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 -g $(shell probe=$$(mktemp) && echo 'int main(void) { return 0; }' | \
	$(CC) -flto=auto -x c -o $$probe - 2>/dev/null && echo -flto=auto; rm -f $$probe)
endif

# gzip comes from ISA-L where it is installed, else from zlib. GZIP_LIBRARY=zlib forces that.
GZIP_LIBRARY ?= $(shell $(PKG_CONFIG) --exists libisal 2>/dev/null && echo libisal || echo zlib)
LIBRARIES := jansson libpcre2-8 libarchive yaml-0.1 libxxhash libzstd $(GZIP_LIBRARY)
LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)
LIBRARY_LIBS ?= $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wformat=2 $(if $(WERROR),-Werror)
OUR_CPPFLAGS := -Iinclude -Ianalyzer -Irules -I$(BUILD)/generated -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 \
	-DROLLAUDIT_VERSION='"$(VERSION)"' $(if $(filter libisal,$(GZIP_LIBRARY)),-DHAVE_ISAL) \
	$(LIBRARY_CFLAGS)
COMPILE = $(CC) -std=c11 -pthread $(WARNINGS) $(HARDEN_CFLAGS) $(OUR_CPPFLAGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(HARDEN_LDFLAGS) $(CFLAGS) $(LDFLAGS)

SOURCES := $(sort $(shell find analyzer rules -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
CORE_OBJECTS = $(filter-out $(BUILD)/analyzer/cli/main.o,$(OBJECTS))

.PHONY: all clean check-libraries
.DELETE_ON_ERROR:
all: $(BUILD)/rollaudit

# embed.mk adds to OBJECTS, which the others take as prerequisites.
include mk/embed.mk $(filter-out mk/embed.mk,$(sort $(wildcard mk/*.mk)))

$(BUILD)/rollaudit: $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) -lm

$(BUILD)/%.o: %.c Makefile | check-libraries
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

check-libraries:
	@command -v $(PKG_CONFIG) >/dev/null || \
		{ echo "pkg-config is missing; ./bootstrap build installs it" >&2; exit 1; }
	@missing=; for library in $(LIBRARIES); do \
		$(PKG_CONFIG) --exists $$library || missing="$$missing $$library"; done; \
	[ -z "$$missing" ] || \
		{ echo "missing libraries:$$missing; ./bootstrap build installs them" >&2; exit 1; }

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
