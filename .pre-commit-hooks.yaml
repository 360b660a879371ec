# Rules relate objects, so each hook judges whole folders, given as `args`, and not the changed files.
- id: rollaudit
  name: rollaudit
  description: Check that Kubernetes manifests will roll out safely. Builds rollaudit on first use.
  language: script
  entry: packaging/pre-commit-hook.sh
  args: [.]
  files: (\.(ya?ml|json|tpl)|(^|/)Kustomization)$
  pass_filenames: false

- id: rollaudit-system
  name: rollaudit
  description: Check that Kubernetes manifests will roll out safely, with the rollaudit on PATH.
  language: system
  entry: rollaudit lint
  args: [.]
  files: (\.(ya?ml|json|tpl)|(^|/)Kustomization)$
  pass_filenames: false
