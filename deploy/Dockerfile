# From the root of a checkout: docker build -f deploy/Dockerfile -t REPOSITORY:VERSION .
# The Temporal SDK's native part needs glibc, so no Alpine.
ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --include=dev
COPY . .
# Files keep the modes that they have in the checkout, where only their owner may be able to read them.
RUN node scripts/build.js && node scripts/stage-image.js /opt/windlass && chmod -R a+rX /opt/windlass

FROM ${NODE_IMAGE}
# That native part trusts the system's authorities, not Node's, and the slim image has none.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*

COPY --from=build /opt/windlass /opt/windlass
ENV NODE_ENV=production HOME=/tmp
USER 65532:65532
ENTRYPOINT ["node", "/opt/windlass/dist/cli/main.js"]
CMD ["--help"]
