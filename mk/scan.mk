# `make test-neon` tests the scanner's ARM path on any machine, with a cross-compiler and qemu-user.
ARM_CC ?= aarch64-linux-gnu-gcc
ARM_RUN ?= qemu-aarch64
ARM_SOURCES := tests/cross/scan_paths.c tests/support/json_samples.c $(wildcard analyzer/scan/*.c) \
	$(addprefix analyzer/base/,arena.c buffer.c memory.c text.c utf8.c)

.PHONY: test-neon
test-neon: $(BUILD)/arm/scan_paths
	$(ARM_RUN) $< neon

$(BUILD)/arm/scan_paths: $(ARM_SOURCES) $(wildcard analyzer/scan/*.h include/scan/*.h include/base/*.h)
	@mkdir -p $(@D)
	$(ARM_CC) -std=c11 -O2 -static $(WARNINGS) -Iinclude -Itests -o $@ $(ARM_SOURCES)
