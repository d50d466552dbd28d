#!/usr/bin/env bash
# Builds deploy/Dockerfile with buildah, as root on Debian, into an archive of windlass:test: build-image.sh FILE
# It makes a stand-in for the Dockerfile's base image, and so needs no image registry.
set -euo pipefail

buildah() { command buildah --root "$work/images" --runroot "$work/run" --storage-driver overlay "$@"; }

# The Debian release and the Node.js that the Dockerfile names. Like the real one, it has no certificate authorities.
make_base() {
  local major release mirror container root
  read -r major release < <(sed -nE 's/^ARG NODE_IMAGE=node:([0-9]+)-([a-z]+)-slim$/\1 \2/p' deploy/Dockerfile) ||
    { echo 'The NODE_IMAGE of deploy/Dockerfile is not of the form node:24-bookworm-slim.' >&2 && exit 1; }
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  container=$(buildah from scratch)
  root=$(buildah mount "$container")
  mmdebstrap --quiet --variant=apt --dpkgopt='path-exclude=/usr/share/'{doc,locale,man}'/*' \
    --aptopt='Dir::Cache::'{pkgcache,srcpkgcache}' ""' --aptopt='Acquire::Languages "none"' \
    "$release" "$root" ${mirror:+"$mirror"}
  micromamba create --quiet --yes --override-channels --channel conda-forge --always-copy \
    --prefix "$root/opt/node" --relocate-prefix /opt/node "nodejs=$major"
  ln -s /opt/node/bin/{node,npm} "$root/usr/local/bin"
  # What names this machine or its mirrors stays out of the image.
  mv "$root/etc/apt/sources.list" "$work"
  rm -rf "$root"/etc/{hostname,resolv.conf} "$root"/opt/node/{conda-meta,include,share}
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm "$container" base
}

build() {
  mount -t tmpfs tmpfs "$work"
  make_base
  # npm gets no credentials. Its cache has what `npm ci` installed in the checkout.
  printf '%s\n' "registry=$(npm config get registry)" cafile=/run/authorities cache=/run/npm prefer-offline=true \
    audit=false update-notifier=false >"$work/npmrc"
  buildah build --file deploy/Dockerfile --build-arg NODE_IMAGE=localhost/base \
    --pull-never --network host --isolation chroot \
    --volume "$work/sources.list:/etc/apt/sources.list:ro" \
    --volume "$work/npmrc:/root/.npmrc:ro" \
    --volume /etc/ssl/certs/ca-certificates.crt:/run/authorities:ro \
    --volume "$(npm config get cache):/run/npm" \
    --tag "docker-archive:$archive:docker.io/library/windlass:test" .
}

archive=$(realpath "${1:?Name the archive to write.}")
rm -f "$archive"
cd "$(dirname "$0")/../../.."
work=$(mktemp -d)
trap 'rmdir "$work"' EXIT
export archive work
export -f buildah make_base build
# All is made in memory, in a mount namespace that takes it along however the build ends.
TMPDIR=$work unshare --mount bash -euo pipefail -c build >"$archive.log" 2>&1 || { cat "$archive.log" >&2 && exit 1; }
echo "deploy/Dockerfile was built in $SECONDS s"
