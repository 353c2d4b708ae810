# Copy this to .github/workflows/audit.yml, and fill in OWNER and COMMIT below.
# It expects claims.yaml and baseline/results.json at the top of your repository.
# Make the baseline with: audit run claims.yaml --out baseline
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
      - name: Install audit
        run: python -m pip install "audit @ git+https://github.com/OWNER/audit.git@COMMIT"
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
