format: jb-book
root: book/index
parts:
  - caption: The replications
    chapters:
      - file: notebooks/hybridstacknet
