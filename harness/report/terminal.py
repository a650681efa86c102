import pandas as pd
from rich.console import Console


def print_results(console: Console, table: pd.DataFrame) -> None:
    console.print(table[["dataset", "formulation", "kernel", "route", "verdict", "relative_gap", "seconds_total"]].to_string(), markup=False, soft_wrap=True)
