"""The report as one page that needs no network."""

import base64
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from harness.report import palette
from harness.report.charts import canvas
from harness.report.document import Chart, Report

TEMPLATES = Path(__file__).with_name("templates")
_TOKENS = re.compile(r'(""".*?"""|"[^"\n]*"|\b(?:def|return|lambda|for|in|None)\b)', re.DOTALL)


def text(report: Report, signature: str) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"image": _image, "colour": palette.of_layer, "highlighted": _highlighted}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    style, script = (Markup((TEMPLATES / name).read_text("utf-8")) for name in ("report.css", "report.js"))
    template = environment.get_template("report.html")
    return template.render(report=report, signature=signature, style=style, script=script)


def _image(chart: Chart) -> str:
    """As an image and not inline, an SVG can run nothing, and its ids and styles touch no other."""
    return "data:image/svg+xml;base64," + base64.b64encode(canvas.render(chart.figure, "svg")).decode()


def _highlighted(line: str) -> Markup:
    pieces = _TOKENS.split(line)
    return Markup().join(
        Markup("<i>{}</i>" if piece[0] == '"' else "<b>{}</b>").format(piece) if place % 2 else escape(piece)
        for place, piece in enumerate(pieces)
    )
