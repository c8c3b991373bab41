"""The log, its exports, and the charts of rolls."""

from io import BytesIO

from flask import Blueprint, Response, render_template, request, send_file

from engine.explanations import Audience
from web import scenes
from web.rolls import charts
from web.transcripts import as_csv, as_markdown
from web.wiring import campaign

ENTRIES_A_PAGE = 60

blueprint = Blueprint("log", __name__)


@blueprint.get("/gm/log")
def page() -> str:
    entries = campaign().recent(ENTRIES_A_PAGE + 1, before=request.args.get("before", type=int))
    shown = entries[:ENTRIES_A_PAGE]
    older_than = shown[-1].id if entries[ENTRIES_A_PAGE:] else None
    return render_template(
        "pages/log.html", entries=shown, older_than=older_than, **scenes.context("gm")
    )


@blueprint.get("/gm/log/rolls")
def rolls() -> str:
    found = charts(campaign().entries())
    return render_template("pages/rolls.html", charts=found, **scenes.context("gm"))


@blueprint.get("/api/log.<any(md, csv):suffix>")
def export(suffix: str) -> Response:
    """The players' copy, unless `?secrets=1` asks for the GM's."""
    audience: Audience = "gm" if request.args.get("secrets") == "1" else "public"
    current = campaign()
    names = {each.id: each.name for each in current.now.position.view(audience).roster}
    if suffix == "md":
        text, kind = as_markdown(current.name, current.entries(), names, audience), "markdown"
    else:
        text, kind = as_csv(current.entries(), names, audience), "csv"
    name = f"{current.id}{'-gm' if audience == 'gm' else ''}.{suffix}"
    return send_file(BytesIO(text.encode()), f"text/{kind}", as_attachment=True, download_name=name)
