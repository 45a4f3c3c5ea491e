from edubook.cli import main

main()
