# Checks your work on each push. It expects the handout and your files at the top of the repository.
name: check
on: [push]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - name: Check the public cases
        env:
          # The course sets this variable to where its static labgrade binary is.
          LABGRADE_URL: ${{ vars.LABGRADE_URL }}
        run: |
          if [ -n "$LABGRADE_URL" ]; then
            curl --fail --silent --show-error --location "$LABGRADE_URL" --output "$RUNNER_TEMP/labgrade"
            chmod +x "$RUNNER_TEMP/labgrade"
            "$RUNNER_TEMP/labgrade" check rubric.toml @FILES@
          else
            sh check.sh
          fi
