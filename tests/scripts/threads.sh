#!/bin/sh
# usage: threads.sh PROGRAM
# Runs a build with ThreadSanitizer down each path that shares work among threads, on inputs large
# enough to be shared. Any report fails, and so does output that depends on the number of threads.
set -eu
. tests/scripts/harness.sh
PROGRAM=$(realpath "$1")
RECORDINGS=$ROOT/fixtures/recordings
LOG=$SCRATCH/audit.jsonl
export TSAN_OPTIONS='halt_on_error=1 exitcode=66'

gzip -dc "$RECORDINGS"/*/audit.jsonl.gz >"$LOG"

# same_on_threads STATUS ARGUMENT...: the log is on standard input, through a pipe.
same_on_threads() {
    wanted=$1
    shift
    for jobs in 1 4; do
        # shellcheck disable=SC2002 # a file would be read another way
        cat "$LOG" | exits "$wanted" "$PROGRAM" "$@" --no-config -o json -j $jobs
        mv out "out-$jobs"
    done
    cmp out-1 out-4
}

one_large_log() {
    same_on_threads 0 timeline "$LOG"
}

a_pipe() {
    same_on_threads 1 check -
}

a_gzipped_log() {
    gzip -1 <"$LOG" >audit.jsonl.gz
    same_on_threads 1 check audit.jsonl.gz
}

a_damaged_log() {
    sed '0~400s/.\{20\}$//' "$LOG" >audit.jsonl
    same_on_threads 2 check --strict audit.jsonl
}

many_files() {
    same_on_threads 1 check "$RECORDINGS"
}

an_archive() {
    tar -cf recordings.tar -C "$RECORDINGS" .
    same_on_threads 1 check recordings.tar
}

a_batch() {
    same_on_threads 1 batch "$RECORDINGS"
}

a_long_yaml_stream() {
    for copy in $(seq 600); do
        echo ---
        sed "s/web/web-$copy/; s/^metadata:$/&\\n  namespace: team-$((copy % 7))/" \
            "$RECORDINGS/bad-image/manifest.yaml"
    done >manifests.yaml
    same_on_threads 1 lint --fail-on note manifests.yaml
}

a_long_list() {
    gzip -dc "$RECORDINGS/long-rollout/dump.json.gz" | python3 -c '
import json, sys
dump = json.load(sys.stdin)
json.dump({**dump, "items": dump["items"] * 40}, sys.stdout, indent=2)' >dump.json
    same_on_threads 0 history dump.json
}

run_cases one_large_log a_pipe a_gzipped_log a_damaged_log many_files an_archive a_batch \
    a_long_yaml_stream a_long_list
