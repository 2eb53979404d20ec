#!/usr/bin/env bash
# Usage: slurm.sh PROGRAMS_FOLDER
# Runs kernels through srun, on a cluster of one node in a network of its own. It is optional: it takes root, and the
# packages slurmctld, slurmd, slurm-client and iproute2.
set -euo pipefail

PATH=$1:$PATH:/usr/sbin
((EUID == 0)) && type slurmctld slurmd srun ip >/dev/null 2>&1 && unshare --net --uts true || exit 77
[[ ${2:-} == inside ]] || exec unshare --net --uts "${BASH_SOURCE[0]}" "$1" inside
hostname localhost
ip link set lo up
# Without a second address, getaddrinfo takes the machine to have no network at all.
ip address add 127.0.0.2/8 dev lo

scratch=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT
fail() {
    echo "$*" >&2
    exit 1
}
await() {
    for _ in {1..100}; do
        [[ $("${@:2}" 2>/dev/null) != "$1" ]] || return 0
        sleep 0.2
    done
    fail "${*:2} never printed '$1'"
}

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
AuthType=auth/none
CredType=cred/none
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
StateSaveLocation=$scratch
SlurmdSpoolDir=$scratch
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/node.pid
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=4 Gres=gpu:1
PartitionName=all Nodes=ALL Default=YES
END
echo 'Name=gpu File=/dev/null' >"$scratch/gres.conf"
for daemon in slurmctld slurmd; do
    "$daemon" -D >"$scratch/$daemon.log" 2>&1 &
    daemons+=($!)
done
await idle sinfo --noheader --format %t

cd "$scratch"
run() {
    echo "$1" >k.cl
    kernelpad run k.cl --device pocl --remote 'srun --gres=gpu:1' "${@:2}" 2>&1 || echo "exit $?"
}
# Every value of a byte crosses in both directions.
output=$(run 'kernel void k(global uchar *x) { x[get_global_id(0)] ^= 255; }' --arg 'x=[300000] i % 256' --expect 'x=[300000] 255 - i % 256')
[[ $output != *exit* ]] || fail "a run printed: $output"
output=$(run 'kernel void k(global int *x) { *(global volatile int *)8 = x[0]; }')
[[ $output == *'segmentation fault'*'exit 4' ]] || fail "a crash printed: $output"
output=$(run 'kernel void k(global volatile int *x) { for (;;) ++*x; }' --timeout 1)
[[ $output == *'time limit'*'exit 4' ]] || fail "an endless kernel printed: $output"
await '' squeue --noheader
