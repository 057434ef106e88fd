# From the top of a checkout:
#   docker build -f deploy/docker/Dockerfile -t jvm_exporter .
# The image runs the command-line program, and carries /usr/lib/libjvm_exporter.so for other containers to copy.

# The agent ends up in images of any age, so it is built for glibc 2.17.
FROM --platform=$BUILDPLATFORM mambaorg/micromamba:2 AS micromamba
FROM --platform=$BUILDPLATFORM debian:12 AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates
WORKDIR /source
COPY scripts/install-toolchain scripts/
COPY scripts/lib/install.sh scripts/lib/
RUN scripts/install-toolchain
COPY . .
ARG TARGETARCH
RUN scripts/package "$TARGETARCH" && mkdir /staged && tar -xzf build/dist/*.tar.gz -C /staged --strip-components=1

FROM debian:12-slim
# For TLS in host mode.
RUN apt-get update && apt-get install -y --no-install-recommends libssl3 && rm -rf /var/lib/apt/lists/*
COPY --from=build /staged/ /usr/
USER 65534:65534
EXPOSE 9404
ENTRYPOINT ["/usr/bin/jvm_exporter"]
CMD ["--help"]
