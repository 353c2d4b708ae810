# Copy this to .github/workflows/audit.yml, and fill in OWNER and COMMIT below.
# It expects claims.yaml and baseline/results.json at the top of your repository.
# Make the baseline with the same install: audit run claims.yaml --out baseline
name: audit

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # This project is on no package index, so install it by its URL and never by name alone.
      # The constraints pin every library, so that a new release can't move your estimates.
      - name: Install audit
        env:
          SOURCE: https://github.com/OWNER/audit.git
          COMMIT: COMMIT
        run: |
          git clone --quiet "$SOURCE" "$RUNNER_TEMP/audit"
          cd "$RUNNER_TEMP/audit"
          git checkout --quiet "$COMMIT"
          python -m pip install --constraint constraints.txt .
      - name: Gate the claims
        run: audit gate claims.yaml --baseline baseline/results.json --junit junit.xml --out report
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: audit-report
          path: |
            report/
            junit.xml
