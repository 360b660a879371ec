#!/bin/sh
# The step of action.yml. Inputs come as variables, so that no text of theirs is run as shell code.
set -eu
clone=$(cd "$(dirname "$0")/.." && pwd)
tools=$RUNNER_TEMP/rollaudit

"$clone/bootstrap" build
mkdir -p "$tools"
cp "$clone/build/rollaudit" "$tools/"
echo "$tools" >>"$GITHUB_PATH"

# GitHub's own runners have kustomize and helm. Another gets them if it has micromamba.
"$clone/bootstrap" tools render
for program in kustomize helm; do
    command -v $program >/dev/null || [ ! -x "$clone/build/renderers/bin/$program" ] ||
        cp "$clone/build/renderers/bin/$program" "$tools/"
done
PATH=$tools:$PATH

# lines PREFIX TEXT: each line of the text that is not blank, after the prefix.
lines() {
    printf '%s\n' "$2" | sed -n "s/^[[:space:]]*\([^[:space:]]\)/$1\1/p"
}

paths=$(lines '' "${INPUT_PATHS:-}")
[ -n "$paths" ] || exit 0
set --
while read -r word; do
    [ -z "$word" ] || set -- "$@" "$word"
done <<WORDS
$(lines --against= "${INPUT_AGAINST:-}")
$(lines --against-ref= "${INPUT_AGAINST_REF:-}")
$(lines --only-new= "${INPUT_ONLY_NEW:-}")
$(lines --values= "${INPUT_VALUES:-}")
$(lines --set= "${INPUT_SET:-}")
$(lines --allow-remote= "${INPUT_ALLOW_REMOTE:-}")
$(lines --baseline= "${INPUT_BASELINE:-}")
$(lines --fail-on= "${INPUT_FAIL_ON:-}")
--
$paths
WORDS

# The two commands judge alike, and the first has given the complaints and the status.
summary=lint
[ -z "${INPUT_AGAINST:-}${INPUT_AGAINST_REF:-}" ] || summary=plan
status=0
rollaudit lint -o github "$@" || status=$?
rollaudit $summary -o markdown "$@" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || [ $status -ne 0 ]
exit $status
