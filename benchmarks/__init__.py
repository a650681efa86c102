"""The measurements behind docs/performance.md: `python -m benchmarks [PART ...]`, on an idle machine."""
