#!/usr/bin/env bash
# Runs labgrade as a Slurm job array, with a job that merges the shards when all have succeeded.
#
#   submit.sh SHARDS OUT grade RUBRIC SUBMISSIONS [FLAG...]
#   submit.sh SHARDS OUT tournament RUBRIC SUBMISSIONS [FLAG...]
#
# It prints the ids of the array and of the merge job. All paths have to be on a shared file system.
# LABGRADE names the binary, CPUS the cores for a shard; sbatch reads SBATCH_PARTITION and the like.
set -euo pipefail

if (($# < 5)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUT grade|tournament RUBRIC SUBMISSIONS [FLAG...]" >&2
    exit 2
fi
shards=$1 out=${2%/}
shift 2
labgrade=$(command -v "${LABGRADE:-labgrade}")
parts=$out.shards
mkdir -p "$parts"
if [[ $1 == grade && -f $out/overrides.toml && " $* " != *" --overrides"* ]]; then
    set -- "$@" --overrides "$out/overrides.toml"
fi

# A task that is queued again resumes from its own folder.
array=$(
    sbatch --parsable --job-name=labgrade --array="1-$shards" --cpus-per-task="${CPUS:-1}" --requeue \
        --output="$parts/%a.log" --open-mode=append /dev/stdin "$parts" "$shards" "$labgrade" "$@" <<'TASK'
#!/usr/bin/env bash
folder=$1/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$2
shift 2
started=$(mktemp)
trap 'rm -f "$started"' EXIT
"$@" --shard "$shard" --out "$folder" --jobs "$SLURM_CPUS_PER_TASK"
status=$?
# A student who is not graded gives status 1 too, and that must not hold back the merge.
if ((status == 1)) && [[ $folder/.labgrade/written.json -nt $started ]]; then status=0; fi
exit "$status"
TASK
)

folders=()
for ((part = 1; part <= shards; part++)); do folders+=("$parts/$part"); done
merge=$(
    sbatch --parsable --job-name=labgrade-merge --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
        --output="$parts/merge.log" /dev/stdin "$labgrade" merge "${folders[@]}" --out "$out" <<'TASK'
#!/usr/bin/env bash
exec "$@"
TASK
)
echo "${array%%;*} ${merge%%;*}"
