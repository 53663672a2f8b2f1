# The GitHub App's manifest. The set-up page adds the addresses and sends it to GitHub.
name: Logwright
description: Suggests commit messages, and labels pull requests as corrective, adaptive or perfective.
public: false

# installation and installation_repositories always arrive; GitHub refuses a manifest that lists them.
# check_run and check_suite, for re-runs, come with the permission to write checks.
default_events:
  - issue_comment
  - pull_request
  - pull_request_review_comment
  - push

default_permissions:
  checks: write # Check runs on pushes, and the gate.
  contents: read # Fetch commits and the configuration, and hear of pushes and merge queues.
  issues: read # Hear of commands: GitHub counts a pull request's comments as an issue's.
  metadata: read # GitHub requires it of every app. It also tells who has write access.
  pull_requests: write # Comment, review, label, and set a title when asked.
