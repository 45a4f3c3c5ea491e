format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/primer
      - file: book/verdicts
      - file: book/datasets
  - caption: The replications
    chapters:
      - file: notebooks/hybridstacknet
  - caption: Beyond the papers
    chapters:
      - file: book/arithmetic
      - file: book/checklist
  - caption: Guide
    chapters:
      - file: book/guide/rerunning
      - file: book/guide/data
      - file: book/guide/audit
      - file: book/guide/teaching
      - file: book/guide/adding-a-paper
      - file: book/guide/api
      - file: book/guide/performance
  - caption: Reference
    chapters:
      - file: book/claims
      - file: book/glossary
      - file: book/references
