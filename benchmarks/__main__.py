"""Runs every benchmark, or those named, and prints their tables as Markdown."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("peers", "layers", "commands", "studies", "gate", "sizes")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"{min(unknown)} is not one of {', '.join(PARTS)}")
for part in parts:
    print(f"\n## {part}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"benchmarks.{part}").measure(Path(scratch))
