# The table of Kubernetes' fields is kept in the tree, so that a build needs no cluster.
.PHONY: api-fields
api-fields:
	@[ -n "$(OPENAPI)" ] || \
		{ echo "usage: kubectl get --raw /openapi/v2 >FILE; make api-fields OPENAPI=FILE" >&2; exit 1; }
	python3 mk/api_fields.py $(OPENAPI) analyzer/kube/validation/built_in_fields.def
