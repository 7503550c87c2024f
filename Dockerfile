ARG BUILD_IMAGE=golang:1.26-bookworm
# It must have apt-get.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=
RUN scripts/build /out "$VERSION"

FROM ${BASE_IMAGE}
# bash, jq and python3 are for hooks, and curl for the health check.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends bash ca-certificates curl jq python3 tini \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 pdp \
 && useradd --uid 10001 --gid pdp --home-dir /var/lib/pdp --shell /usr/sbin/nologin pdp \
 && install -d -o pdp -g pdp -m 0700 /var/lib/pdp
COPY --from=build /out/ /usr/local/bin/
COPY LICENSE /usr/share/doc/pdp/

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV PDP_LISTEN=:8080 PDP_DATA_DIR=/var/lib/pdp
VOLUME /var/lib/pdp
EXPOSE 8080
# Not /readyz: a restart does not cure a database outage. The certificate is not for 127.0.0.1, hence --insecure.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD curl -fsS --insecure --noproxy '*' "http${PDP_TLS_CERT:+s}://127.0.0.1:${PDP_LISTEN##*:}/healthz" || exit 1
# tini reaps the processes that hooks leave behind.
ENTRYPOINT ["tini", "--", "pdp"]
CMD ["serve"]
