# An image for pipelines and Kubernetes Jobs. It keeps a shell, since GitLab runs scripts in one.
FROM debian:12-slim AS build
WORKDIR /source
COPY bootstrap ./
RUN ./bootstrap tools dist
COPY . ./
RUN make -s -j "$(nproc)" dist-deb

# Debian 12 packages neither. Each is one file, which needs no library.
FROM mambaorg/micromamba:2 AS renderers
RUN micromamba create -q -y -p /tmp/renderers -c conda-forge kustomize kubernetes-helm

FROM debian:12-slim
COPY --from=renderers /tmp/renderers/bin/kustomize /tmp/renderers/bin/helm /usr/local/bin/
COPY --from=build /source/build/dist/*.deb /tmp/
# A mounted checkout belongs to another user, and git would refuse to read it.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        /tmp/*.deb ca-certificates git \
    && git config --system safe.directory '*' \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
# For Helm's cache.
ENV HOME=/tmp
# A number, so that Kubernetes can hold it to runAsNonRoot.
USER 65534:65534
ENTRYPOINT ["rollaudit"]
CMD ["--help"]
