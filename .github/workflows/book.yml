name: book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - run: .ci/run tests
      - run: make book
      - uses: actions/upload-pages-artifact@v5
        with: {path: _build/html}

  # As a student would: install with pip, build the site, and run every chapter.
  other-systems:
    strategy:
      fail-fast: false
      matrix: {os: [macos-latest, windows-latest]}
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - if: runner.os == 'macOS'
        run: brew install libomp
      - run: python tools/supported.py
      - run: pip install --constraint requirements.lock .
      - run: edubook build
      - run: edubook run all --scale smoke

  # Apart from the others, so that a dataset's host being down can't stop the site.
  real-data:
    runs-on: ubuntu-latest
    env:
      EDUBOOK_DATA: ${{ github.workspace }}/.datasets
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - uses: actions/cache@v5
        with: {path: .datasets, key: "datasets-${{ hashFiles('edubook/datasets/registry.py') }}"}
      - run: .ci/run real-data

  # This fails until Pages is switched on: Settings > Pages > Source > GitHub Actions.
  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
