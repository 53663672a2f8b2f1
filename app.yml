# The GitHub App's manifest. The set-up page adds the addresses and sends it to GitHub.
name: Logwright
description: Suggests commit messages, and labels pull requests as corrective, adaptive or perfective.
public: false

# installation and installation_repositories always arrive; GitHub refuses a manifest that lists them.
default_events:
  - pull_request
  - push

default_permissions:
  contents: read # Fetch commits, and hear of pushes.
  metadata: read # GitHub requires it of every app.
  pull_requests: write # Comment and label.
