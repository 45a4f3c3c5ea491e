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
      - file: notebooks/dkbne_alexnet
      - file: notebooks/fdpn
      - file: notebooks/cnn_lstm
      - file: notebooks/rbe_ensemble
  - caption: Beyond the papers
    chapters:
      - file: book/arithmetic
      - file: notebooks/early_warning
      - file: book/leaderboard
      - file: notebooks/your_data
      - file: book/checklist
  - caption: Guide
    chapters:
      - file: book/guide/rerunning
      - file: book/guide/data
      - file: book/guide/your-data
      - file: book/guide/moodle
      - file: book/guide/tables
      - file: book/guide/benchmark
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
