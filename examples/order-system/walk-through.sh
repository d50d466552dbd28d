#!/bin/sh
# Deploys versions a to d, releases, rolls back and deprecates. Run it beside `windlass dev`, with its exports set.
set -eu
cd "$(dirname "$0")"

field() { kubectl get "$1" -o "jsonpath={.status.$2}"; }
await() { kubectl wait --timeout=2m --for="jsonpath={.status.$2}=$3" "$1" >/dev/null; }
running() { echo "Deployments: $(kubectl get deployments -l windlass.dev/system=order -o name | wc -l)"; }
ask() { printf '%s -> %s\n' "$1" "$(curl -sS --noproxy '*' "$1")"; }

release() {
  kubectl patch system order --type merge -p "{\"spec\": {\"release\": \"$1\"}}" >/dev/null
  await system/order release "$1"
  await system/order routes.confirmed true
  echo "Released $1"
  ask "$(field system/order url)"
  ask "$(field system/order url)/visit"
}

kubectl apply -f 0-system.yaml >/dev/null
for version in a b c d; do
  kubectl apply -f $version.yaml >/dev/null
  await systemdeployment/order-$version phase Ready
  echo "$version deployed $(field systemdeployment/order-$version deployed), apps $(field systemdeployment/order-$version apps)"
done
running
for version in a b c d; do ask "$(field systemdeployment/order-$version url)"; done

release c
release b
release d

old=$(field systemdeployment/order-a url)
for version in a b c; do
  kubectl patch systemdeployment order-$version --type merge -p '{"spec": {"deprecated": true}}' >/dev/null
done
for version in a b c; do await systemdeployment/order-$version phase Deprecated; done
echo 'Deprecated a, b and c'
running
ask "$old"
