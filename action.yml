name: rollaudit
description: Check that Kubernetes manifests will roll out safely, and annotate the lines that will not.
branding:
  icon: activity
  color: blue

inputs:
  paths:
    description: Files and folders to lint, one on a line. With none, rollaudit is only put on the PATH.
  against:
    description: A dump or an earlier render of what runs now, for the change rules.
  against-ref:
    description: A git revision to compare with, such as origin/main. The checkout must hold it.
  only-new:
    description: If true, findings that the old version has too do not fail the step.
  values:
    description: Files of values for the charts, one on a line.
  set:
    description: Values for the charts as KEY=VALUE, one on a line.
  allow-remote:
    description: If true, remote bases and charts are fetched.
  baseline:
    description: A baseline of findings that do not fail the step.
  fail-on:
    description: The least severity that fails the step, one of error, warning, note and never.

runs:
  using: composite
  steps:
    - name: Build rollaudit, and lint
      shell: sh
      run: |
        "$GITHUB_ACTION_PATH/packaging/github-action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_AGAINST_REF: ${{ inputs.against-ref }}
        INPUT_ONLY_NEW: ${{ inputs.only-new }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_ALLOW_REMOTE: ${{ inputs.allow-remote }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
