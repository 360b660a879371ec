# The linters of every language in the tree. Each C file is checked again only when it changes.
C_FILES := $(sort $(shell find analyzer rules include tests bench -name node_modules -prune -o \
	-name '*.[ch]' -print))
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
SHELL_FILES := bootstrap .ci/run tests/support/kubectl \
	$(sort $(shell find analyzer mk packaging tests -name node_modules -prune -o -name '*.sh' -print))

# The path analysis of one function stops here; at its default the linters would outlast all else in CI.
TIDY_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000

# Where ./bootstrap puts the linters that Debian lacks.
WITH_LINTERS := PATH="$$PATH:$(CURDIR)/build/linters/bin"

.PHONY: lint lint-format lint-tidy lint-shell lint-python lint-layers lint-workflows format
lint: lint-format lint-layers lint-shell lint-python lint-workflows lint-page lint-tidy

format:
	clang-format -i $(C_FILES)

lint-format:
	clang-format --dry-run -Werror $(C_FILES)

lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -std=c11 $(WARNINGS) $(OUR_CPPFLAGS) -Itests $(TIDY_BUDGET) \
		>$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

lint-layers:
	sh mk/check-layers.sh

lint-shell:
	shellcheck --external-sources $(SHELL_FILES)

lint-python:
	$(WITH_LINTERS) ruff check --config mk/ruff.toml --no-cache .
	cd bench && mypy --strict --cache-dir $(abspath $(BUILD))/mypy .

lint-workflows:
	$(WITH_LINTERS) actionlint $(wildcard .github/workflows/*.yml)
