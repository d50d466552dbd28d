#!/bin/sh
# The first process of new network, mount and PID namespaces. It prepares them for a node, and then runs its arguments.
set -eu
[ $$ = 1 ] || { echo 'Only `npm run test:cluster` may run this.' >&2; exit 1; }

for folder in $COVERED; do mount -t tmpfs tmpfs "$folder"; done

# The kubelet insists on these values, which are the whole machine's. It gets files that already have them.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  file=$(mktemp -p /run)
  echo "${setting#*=}" >"$file"
  mount --bind "$file" "/proc/sys/${setting%=*}"
done

# unshare has made every mount private, so this shares them only with the containers.
mount --make-rshared /

ip link set lo up
ip link add cni0 type bridge
ip address add 10.244.0.1/24 dev cni0
ip link set cni0 up
ip route add 10.96.0.0/16 dev cni0

# No exec: this shell stays, to reap the orphans.
"$@"
exit
