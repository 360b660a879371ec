# The tests of rendering need kustomize and helm. ./bootstrap puts them here if the PATH has none.
run-tests: export PATH := $(PATH):$(CURDIR)/build/renderers/bin
