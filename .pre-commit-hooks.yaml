# This runs the logwright on PATH. pre-commit would otherwise install PyTorch in the middle of a commit,
# and fail the commit if it could not. PYTHONPATH could put the repository's own modules before ours.
- id: logwright
  name: Suggest a commit message
  description: Fills in an empty commit message from the staged change. Never fails a commit.
  entry: sh -c 'unset PYTHONPATH; logwright hook run "$@" || true' logwright
  language: system
  stages: [prepare-commit-msg]
  always_run: true
