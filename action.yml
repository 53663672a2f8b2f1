name: Logwright
description: Suggests commit messages, and labels pull requests as corrective, adaptive or perfective.
branding:
  icon: edit-3
  color: blue

inputs:
  token:
    description: A token that may read contents, and write pull requests and checks.
    default: ${{ github.token }}
  login:
    description: Who that token writes as. Only this account's comments and labels count as Logwright's.
    default: github-actions[bot]

# Nothing is checked out. Commits are fetched into a bare clone, and only read.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: "3.11"
        update-environment: false
    - name: Install Logwright
      shell: bash
      # Away from the workspace, from which Python would import.
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -P -m venv logwright
        logwright/bin/pip install --quiet torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
        logwright/bin/pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Run Logwright
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        LOGIN: ${{ inputs.login }}
      run: logwright/bin/logwright action --login "$LOGIN"
