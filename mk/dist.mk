# `make dist` writes a source archive, a .deb, a static Linux binary and a krew plugin to build/dist/.
DIST := $(BUILD)/dist
DIST_NAME := rollaudit-$(VERSION)
STATIC_BINARY := $(DIST)/$(DIST_NAME)-linux-$(shell uname -m)
STRIP ?= strip

# Debian has no static ISA-L, so the one file that uses it is compiled again, for zlib.
INFLATER := analyzer/input/bytes/inflater
STATIC_OBJECTS = $(filter-out $(BUILD)/$(INFLATER).o,$(OBJECTS)) $(BUILD)/static/inflater.o
STATIC_LIBS ?= $(shell $(PKG_CONFIG) --static --libs $(LIBRARIES:libisal=zlib))

# The archives bear the time of the last commit, so that one commit always gives the same bytes.
DIST_TIME = $(or $(SOURCE_DATE_EPOCH),$(shell git log -1 --format=%ct 2>/dev/null || date +%s))
DIST_TAR = tar --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime=@$(DIST_TIME) \
	--use-compress-program='gzip -9n'

.PHONY: dist dist-source dist-deb dist-static dist-krew
dist: dist-source dist-deb dist-static dist-krew
	cd $(DIST) && sha256sum rollaudit[-_]$(VERSION)[-_.]* >SHA256SUMS

dist-source:
	@mkdir -p $(DIST)
	@test -e .git || { echo "a source archive is made from a git checkout" >&2; exit 1; }
	git ls-files -z | $(DIST_TAR) --null --files-from=- --transform='s,^,$(DIST_NAME)/,S' \
		-cf $(DIST)/$(DIST_NAME).tar.gz

dist-deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
		ZSH_COMPLETION_DIR=/usr/share/zsh/vendor-completions
	$(STRIP) $(BUILD)/deb/root/usr/bin/rollaudit
	SOURCE_DATE_EPOCH=$(DIST_TIME) packaging/make-deb.sh $(VERSION) $(BUILD)/deb $(DIST)

dist-static: $(STATIC_BINARY)

# krew installs from an archive, and takes the plugin's name from the manifest's.
dist-krew: $(STATIC_BINARY)
	$(DIST_TAR) -cf $<.tar.gz --transform='s,^$(<F)$$,kubectl-rollaudit,' LICENSE -C $(DIST) $(<F)
	packaging/make-krew.sh $(VERSION) $<.tar.gz >$(DIST)/rollaudit.yaml

$(STATIC_BINARY): $(STATIC_OBJECTS)
	@mkdir -p $(@D)
	$(filter-out -pie,$(LINK)) -static-pie -o $@ $^ $(STATIC_LIBS) -lm || \
		{ echo "./bootstrap tools dist installs the static libraries" >&2; exit 1; }
	$(STRIP) $@

$(BUILD)/static/inflater.o: $(INFLATER).c $(BUILD)/$(INFLATER).o
	@mkdir -p $(@D)
	$(COMPILE) -UHAVE_ISAL -c -o $@ $<
