# The same files as `npm run image` gives. Nothing of the target architecture runs, so a cross build needs no emulation.
FROM --platform=$BUILDPLATFORM docker.io/mambaorg/micromamba:2 AS micromamba

FROM --platform=$BUILDPLATFORM docker.io/library/node:24-bookworm AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /source
COPY . .
ARG TARGETARCH
RUN npm run image -- --arch "$TARGETARCH" --folder /image

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENTRYPOINT ["/baton/lib/ld.so", "--library-path", "/baton/lib", "/baton/node"]
CMD ["/baton/operator.cjs"]
