#!/bin/bash
# The emulated node's first process. If a part of the node ends, so does this, and with it the machine.
set -euo pipefail
grep -q taheet.emulated /proc/cmdline || { echo "This runs only in the emulated machine." >&2; exit 1; }

mkdir -p /dev/pts /dev/shm
mount -t devpts pts /dev/pts
mount -t tmpfs shm /dev/shm
mount -t tmpfs run /run
mount -t cgroup2 cgroup /sys/fs/cgroup
mount --make-rshared /
modprobe -a virtio_net overlay br_netfilter veth nf_conntrack
ulimit -n 1048576
# Each switch between processes empties the emulator's caches, so let them run for longer at a time.
mount -t debugfs debug /sys/kernel/debug
echo 200000000 >/sys/kernel/debug/sched/latency_ns
echo 25000000 >/sys/kernel/debug/sched/min_granularity_ns
chrt --batch --pid 0 $$

hostname node
echo "127.0.0.1 localhost node" >/etc/hosts
echo "nameserver 10.77.0.1" >/etc/resolv.conf
tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
ip link set lo up
ip address add 10.77.0.2/24 dev eth0
ip link set eth0 up
ip route add default via 10.77.0.1
sysctl -q net.ipv4.ip_forward=1
mkdir -p /volumes/{0..39} /etc/cni/net.d
cp /boot/network.conflist /etc/cni/net.d/

export GOGC=400 GODEBUG=asyncpreemptoff=1
containerd --config /boot/containerd.toml --log-level warn &
until [ -S /run/containerd/containerd.sock ]; do sleep 1; done

# Each archive has images' names and settings, and one layer that only names the disk with its files.
# That disk is mounted over the layer, which spares the emulator minutes of hashing and unpacking.
for archive in /boot/images/*.tar; do
  ctr --namespace k8s.io --connect-timeout 120s images import "$archive"
done
for marker in /var/lib/containerd/*.overlayfs/snapshots/*/fs/disk; do
  mount -o ro "LABEL=$(cat "$marker")" "$(dirname "$marker")"
done

kubelet --config /boot/kubelet.yaml --kubeconfig /boot/kubeconfig --node-ip 10.77.0.2 --housekeeping-interval 2m &
kube-proxy --kubeconfig /boot/kubeconfig --cluster-cidr 10.78.0.0/24 --conntrack-max-per-core 0 \
  --iptables-sync-period 5m &
wait -n
