"""The sentences that sum up a run."""

import pandas as pd

from harness.analysis.agreement import AGREE, DISAGREE, UNSETTLED
from harness.analysis.rows import Row, as_dicts
from harness.report import words
from harness.report.words import counted, listed


def on_agreement(rows: pd.DataFrame, agreement: pd.DataFrame) -> str:
    total, status = len(agreement), agreement["status"]
    if differing := list(agreement.loc[status == DISAGREE, "case"]):
        return (
            f"The answers DISAGREE on {len(differing):,} of {counted(total, 'problem')}: "
            f"certificates contradict each other, first on {differing[0]}."
        )
    if not rows["settled"].any():
        return "No route certified an answer, so there is nothing to compare."
    agreed, unsettled = agreement[status == AGREE], int((status == UNSETTLED).sum())
    remainder = f" No route settled {unsettled:,} of the problems." if unsettled else ""
    if agreed.empty:
        return f"No problem was settled in two modeling layers, so the layers are not compared.{remainder}"
    layers = rows.loc[rows["settled"] & ~rows["reference"] & rows["case"].isin(agreed["case"]), "layer"]
    text = f"The layers agree ({listed(layers.unique())}) on {_share(len(agreed), total)}"
    if pd.notna(spread := agreed["objective_spread"].max()):
        text += f": certified objectives are within a relative {words.gap(spread)}"
    if partial := int((agreed["layers_settled"] < agreed["layers"]).sum()):
        text += f". On {partial:,} of these, not every layer settled"
    if single := total - len(agreed) - unsettled:
        text += f". Fewer than two layers settled {counted(single, 'problem')}"
    return f"{text}.{remainder}"


def on_outcomes(rows: pd.DataFrame) -> str:
    counts = {name: int(rows[name].sum()) for name in ("certified", "not_separable", "failed", "skipped")}
    parts = [
        f"{n:,} {words.verdict(name)}" for name, n in counts.items() if n or name in ("certified", "failed")
    ]
    text = f"{counted(len(rows), 'row')}: {', '.join(parts)}; "
    text += f"{counted(int(rows['false_claim'].sum()), 'false claim')} of optimality."
    if mismatches := int(rows["mismatch"].sum()):
        text += f" In {counted(mismatches, 'certified row')} the route's own objective or intercept is off."
    return text


def on_false_claims(rows: pd.DataFrame) -> str:
    """Empty if there are none."""
    claims = rows.loc[rows["false_claim"], "contender"].value_counts()
    parts = [f"{number:,} by {name}" for name, number in claims.items()]
    if len(parts) > 3:
        parts[2:] = [f"{claims.iloc[2:].sum():,} by {len(parts) - 2} other routes"]
    return f"False claims: {listed(parts)}." if parts else ""


def on_speed(ranking: pd.DataFrame) -> str:
    """Empty if nothing was certified."""
    standings = as_dicts(ranking)
    best = next((each for each in standings if each["best"]), None)
    if best is None:
        return ""
    if best["reference"]:
        return f"Only a reference certified anything: {best['contender']}, {_record(best)}."
    rivals = [each for each in standings if each["rank"] and not each["best"]]
    references = [each for each in standings if each["reference"]]
    return " ".join([_lead(best, rivals), *(_reference(each, best) for each in references[:1])])


def on_conditions(row: Row) -> str:
    company = f", timed in company ({row['jobs']} jobs side by side)" if (row["jobs"] or 1) > 1 else ""
    threads = counted(row["threads"] or 1, "thread")
    return f"tolerance {row['tolerance']:g}, {threads} on {row['hardware']}{company}"


def _lead(best: Row, rivals: list[Row]) -> str:
    name = best["contender"]
    if not rivals:
        return f"{name} has no certified modeling route to be ranked against: {_record(best)}."
    tied = [each["contender"] for each in rivals if each["rank"] == 1]
    behind = [each for each in rivals if each["rank"] > 1]
    quicker = [each for each in behind if each["ratio"] < 1]
    if tied:
        text = f"{listed([name, *tied])} tie for first place: timing noise cannot separate them."
    elif quicker:
        text = f"{name} ranks first: {_record(best)}."
    else:
        text = f"The fastest certified modeling route is {name}: {_record(best)}."
    if quicker:
        rival = min(quicker, key=lambda each: each["ratio"])
        settled = f"settled {rival['settled']:,} against {best['settled']:,}"
        return f"{text} {rival['contender']} {_pace(rival)} where both certified, but {settled}."
    return f"{text} Next is {behind[0]['contender']}, which {_pace(behind[0])}." if behind else text


def _reference(reference: Row, best: Row) -> str:
    name, record = reference["contender"], _share(reference["certified"], reference["problems"])
    if reference["ratio"] is None:
        return f"The reference {name} certified no problem that {best['contender']} did."
    return f"The reference {name} certified {record} and {_pace(reference)} as {best['contender']}."


def _pace(standing: Row) -> str:
    if standing["ratio_low"] <= 1 <= standing["ratio_high"]:
        return "takes about as long"
    return f"takes {words.times(standing['ratio'])} as long"


def _record(standing: Row) -> str:
    certified = f"{standing['certified']:,} of {standing['problems']:,} certified"
    return f"{certified}, in a median of {words.seconds(standing['median_seconds'])}"


def _share(part: int, whole: int) -> str:
    if part < whole:
        return f"{part:,} of {counted(whole, 'problem')}"
    return {1: "the one problem", 2: "both problems"}.get(whole, f"all {whole:,} problems")
