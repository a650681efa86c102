"""`python -m harness` is `svm-harness`."""

from harness.cli import main

main()
