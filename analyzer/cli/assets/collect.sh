#!/bin/sh
# Gathers the evidence that rollaudit reads into one archive. It only runs `kubectl get`, and never
# asks for Secrets or ConfigMaps. Pod specs are saved whole, so the archive does hold any value that
# is written in one: share it as you would share your manifests.
set -eu

usage() {
    cat <<'END'
usage: sh collect.sh [-n NAMESPACE]... [-c CONTEXT] [-o FILE]

  -n NAMESPACE  gather this namespace; may be repeated (default: all)
  -c CONTEXT    the kubeconfig context (default: the current one)
  -o FILE       the archive to write (default: rollaudit-TIME.tar.gz)

KUBECTL names another program to run in place of kubectl, such as oc.
END
}

# The kinds that change fastest come first, so that they are read close together.
ROLLOUT_KINDS='deployments.apps replicasets.apps statefulsets.apps daemonsets.apps pods'
RELATED_KINDS='rollouts.argoproj.io controllerrevisions.apps events analysisruns.argoproj.io
    services poddisruptionbudgets.policy horizontalpodautoscalers.autoscaling
    replicationcontrollers jobs.batch cronjobs.batch
    resourcequotas limitranges persistentvolumeclaims serviceaccounts
    networkpolicies.networking.k8s.io applications.argoproj.io scaledobjects.keda.sh'
CLUSTER_KINDS='nodes priorityclasses.scheduling.k8s.io
    validatingwebhookconfigurations.admissionregistration.k8s.io
    mutatingwebhookconfigurations.admissionregistration.k8s.io
    validatingadmissionpolicies.admissionregistration.k8s.io
    validatingadmissionpolicybindings.admissionregistration.k8s.io'

say() {
    printf 'collect: %s\n' "$*" >&2
}

fail() {
    say "$@"
    exit 2
}

get() {
    "${KUBECTL:-kubectl}" ${context:+"--context=$context"} get "$@" </dev/null
}

# save FILE ARGUMENT...: what cannot be read is noted, and the rest goes on.
save() {
    file=$work/objects/$1.json
    shift
    if get "$@" --output=json --show-managed-fields >"$file" 2>"$work/error"; then
        return 0
    fi
    rm -f "$file"
    cause=$(tail -n 1 "$work/error")
    case $cause in
    *"have a resource type"*) return 1 ;; # a custom resource that is not installed is no loss
    *"(Forbidden)"*) say "could not read $*: forbidden" ;;
    *) say "could not read $*: $cause" ;;
    esac
    printf '%s: %s\n' "$*" "$cause" >>"$work/not-collected.txt"
    return 1
}

# save_namespace FOLDER FLAG
save_namespace() {
    mkdir -p "$work/objects/$1"
    for kind in $ROLLOUT_KINDS; do
        if save "$1/$kind" "$kind" "$2"; then
            has_evidence=true
        fi
    done
    for kind in $RELATED_KINDS; do
        save "$1/$kind" "$kind" "$2" || true
    done
}

save_objects() {
    has_evidence=false
    if [ -z "$namespaces" ]; then
        save_namespace all-namespaces --all-namespaces
        save all-namespaces/namespaces namespaces || true
    fi
    for namespace in $namespaces; do
        save_namespace "namespaces/$namespace" "--namespace=$namespace"
        save "namespaces/$namespace/namespace" namespaces "$namespace" || true
    done
    "$has_evidence" || fail "no workload or pod may be read; name a namespace with -n"
    for kind in $CLUSTER_KINDS; do
        save "$kind" "$kind" || true
    done
    # Its UID tells one cluster from another.
    save kube-system namespaces kube-system || true
}

read_options() {
    namespaces='' context='' archive=''
    while getopts n:c:o:h option; do
        case $option in
        n)
            case $OPTARG in
            '' | *[!a-z0-9-]*) fail "'$OPTARG' is not the name of a namespace" ;;
            *) namespaces="$namespaces $OPTARG" ;;
            esac
            ;;
        c) context=$OPTARG ;;
        o) archive=$OPTARG ;;
        h) usage && exit 0 ;;
        *) usage >&2 && exit 2 ;;
        esac
    done
    shift $((OPTIND - 1))
    [ $# -eq 0 ] || fail "unexpected argument '$1'; -h lists the options"
    archive=${archive:-rollaudit-$(date -u +%Y%m%dT%H%M%SZ).tar.gz}
    [ ! -e "$archive" ] || fail "$archive exists already"
}

main() {
    read_options "$@"
    command -v "${KUBECTL:-kubectl}" >/dev/null || fail "${KUBECTL:-kubectl} is not installed"
    get --raw=/version >/dev/null || fail "the cluster does not answer"

    umask 077
    work=$archive.$$
    mkdir -- "$work" || fail "cannot write beside $archive"
    trap 'rm -rf -- "$work"' EXIT
    trap 'exit 2' HUP INT TERM

    # Taken first, so that no object is older than this.
    date -u +%Y-%m-%dT%H:%M:%SZ >"$work/capture-time"
    save_objects

    set -- capture-time objects
    [ ! -e "$work/not-collected.txt" ] || set -- "$@" not-collected.txt
    # COPYFILE_DISABLE keeps macOS from adding files of its own.
    (CDPATH='' cd -- "$work" && COPYFILE_DISABLE=1 tar -cf evidence.tar "$@" && gzip evidence.tar) ||
        fail "cannot write $archive"
    mv -- "$work/evidence.tar.gz" "$archive"
    [ $# -eq 2 ] || say "some kinds are missing; not-collected.txt in the archive lists them"
    say "wrote $archive; next: rollaudit check $archive"
}

main "$@"
