#!/usr/bin/env bash
# Runs docs/slurm/submit.sh on a private, one-machine Slurm, kills and requeues a task on the way,
# and compares the merged output with a single run's.
#
#   tests/slurm.sh [LABGRADE]
#
# It needs Debian's slurmctld, slurmd, slurm-client and munge, and talks only to 127.0.0.1.
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
LABGRADE=$(realpath "${1:-$repository/target/release/labgrade}")
work=$(mktemp -d)
export LABGRADE SLURM_CONF=$work/slurm.conf PATH=$PATH:/usr/sbin
daemons=()
finish() {
    timeout 10 scancel --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool

port=$((20000 + $$ % 10000))
host=$(hostname -s)
cat >"$SLURM_CONF" <<CONF
ClusterName=labgrade
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
CONF

await() {
    for _ in $(seq 1500); do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    tail -n 20 ./*.log ./*.shards/*.log >&2
    exit 1
}
node_is_idle() { [[ $(sinfo -h -o %t) == idle ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
has_stored_some() { (($(find "$1/.labgrade" -path '*evidence*' -type f | wc -l) >= 12)); }

head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munged.log 2>&1 &
daemons+=($!)
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
await node_is_idle

same_as_single_run() {
    local out=$1
    shift
    await queue_is_empty
    "$LABGRADE" "$@" --out "$out.single" >/dev/null
    diff -r -x .labgrade -x tests "$out" "$out.single"
    echo "$1: the merged shards equal a single run"
}

# The student who loops keeps one shard busy for long enough to be killed.
call=(grade risk "$repository/submissions/risk")
read -r array _ < <("$repository/docs/slurm/submit.sh" 2 marks "${call[@]}")
await has_stored_some marks.shards/1
await has_stored_some marks.shards/2
victim=$(squeue -h -t R -j "$array" -o %K | head -n 1)
[[ -n $victim && ! -f marks.shards/$victim/results.json ]]
scontrol requeue "${array}_$victim"
await grep -q REQUEUE "marks.shards/$victim.log"
echo "task $victim was killed and queued again"
same_as_single_run marks "${call[@]}"

call=(tournament coins-3 "$repository/submissions/coins")
"$repository/docs/slurm/submit.sh" 3 games "${call[@]}" >/dev/null
same_as_single_run games "${call[@]}"
