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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - run: .ci/run tests
      - run: make book
      - uses: actions/upload-pages-artifact@v3
        with: {path: _build/html}

  # Apart from the others, so that a dataset's host being down can't stop the site.
  real-data:
    runs-on: ubuntu-latest
    env:
      EDUBOOK_DATA: ${{ github.workspace }}/.datasets
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11", cache: pip, cache-dependency-path: requirements.lock}
      - uses: actions/cache@v4
        with: {path: .datasets, key: "datasets-${{ hashFiles('edubook/datasets/*.py') }}"}
      - run: .ci/run real-data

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
        uses: actions/deploy-pages@v4
