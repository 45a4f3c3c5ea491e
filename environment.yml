# For conda and Binder. pip installs the pinned versions, so the book is the same as make's.
name: edubook
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --extra-index-url https://download.pytorch.org/whl/cpu
      - --constraint requirements.lock
      - --editable .
