"""How each kind of chart looks. The workbench's depend on no row, so they are compiled once and then only fed."""

from collections.abc import Callable
from typing import Any

import altair as alt

# Okabe and Ito's colours, which readers with any colour blindness can tell apart; without black, for dark themes.
PALETTE = ["#0b7bc1", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8f8f8f", "#b5a700"]
_INK, _BLUE, _ORANGE = "currentColor", PALETTE[0], PALETTE[1]
_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 3], [4, 6]]
_ROW = alt.Y("label:N", sort=alt.SortField("order"), title=None, axis=alt.Axis(ticks=False, domain=False))
# Marks with a key are changed in place, which is faster and keeps the keyboard's focus.
_KEY = alt.Key("order:Q")
_TIP = {"tooltip": alt.Tooltip("tip:N"), "description": alt.Description("tip:N")}


def styled(chart: Any) -> Any:
    text = {"labelColor": _INK, "titleColor": _INK, "labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": 400}
    lines = {"domainColor": "#888", "tickColor": "#888", "gridColor": "#888", "gridOpacity": 0.18}
    return (
        chart.configure_axis(**text, **lines, labelLimit=170, labelPadding=4)
        .configure_legend(**text, labelLimit=220)
        .configure_view(stroke=None)
        .configure_text(color=_INK, fontSize=11)
        .configure_range(category=PALETTE)
        .configure_scale(bandPaddingInner=0.06, rectBandPaddingInner=0.06)
    )


def _targets(base: Any) -> Any:
    """The layer that takes clicks, keys and the pointer."""
    return base.mark_rect(fill="transparent", ariaRole="button").encode(**_TIP)


def _notes(base: Any) -> Any:
    return base.mark_text(align="left", dx=10, aria=False).encode(x=alt.value("width"), text="note:N")


def heat(data: Any, metric: str) -> Any:
    plain: dict[str, Any] = {"ticks": False, "domain": False, "labelLimit": 84}
    base = alt.Chart(data).encode(
        alt.X("predicted:N", sort=alt.SortField("column"), axis=alt.Axis(orient="top", labelAngle=-45, **plain)),
        alt.Y("gold:N", sort=alt.SortField("order"), axis=alt.Axis(**plain)),
        alt.Key("place:Q"),
    )
    cells = base.mark_rect(fill="#2f8be0", cornerRadius=2, strokeWidth=2, aria=False).encode(
        fillOpacity=alt.FillOpacity("shade:Q", scale=None),
        stroke=alt.when("datum.chosen").then(alt.value(_INK)).otherwise(alt.value(None)),
    )
    numbers = base.mark_text(fontSize=alt.expr("min(11, width / sqrt(datum.cells) / 2)"), aria=False)
    busy = "datum.errors || datum.chosen"
    return alt.layer(cells, numbers.encode(text="note:N").transform_filter(busy), _targets(base).transform_filter(busy))


def intervals(data: Any, metric: str) -> Any:
    # Colour and shape share a legend only if they have the very same domain.
    names = alt.Scale(domain=list(dict.fromkeys(row["series"] for row in data.values)))
    series: dict[str, Any] = {"scale": names, "title": None, "legend": alt.Legend(orient="top", columns=3)}
    base = alt.Chart(data).encode(
        _ROW, yOffset=alt.YOffset("series:N", sort=None), color=alt.Color("series:N", **series)
    )
    value = alt.X("value:Q", title=f"{metric}, %", scale=alt.Scale(zero=False))
    dots = base.mark_point(filled=True, size=55, opacity=1).encode(value, shape=alt.Shape("series:N", **series), **_TIP)
    numbers = base.mark_text(align="left", dx=10, fontSize=10).encode(x=alt.value("width"), text="note:N")
    whiskers = base.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
    return alt.layer(dots, whiskers, numbers.encode(color=alt.value(_INK)))


def forest(data: Any, metric: str) -> Any:
    base = alt.Chart(data).encode(_ROW, _KEY)
    value = alt.X("value:Q", title=f"Difference in {metric}, points, with 95% interval", axis=alt.Axis(tickCount=6))
    dots = base.mark_point(size=60, opacity=1, stroke=_BLUE, strokeWidth=1.5, aria=False).encode(
        value, fill=alt.when("datum.significant").then(alt.value(_BLUE)).otherwise(alt.value("transparent"))
    )
    whiskers = base.mark_rule(color=_BLUE, strokeWidth=1.5, aria=False).encode(x="low:Q", x2="high:Q")
    zero = alt.Chart(data).mark_rule(color="#888", strokeDash=[3, 3], aria=False).encode(x=alt.datum(0))
    return alt.layer(zero, whiskers, dots, _notes(base), _targets(base))


def budget(data: Any, metric: str) -> Any:
    base = alt.Chart(data).encode(_ROW, _KEY)
    title = f"{metric} points recovered: alone (bars), with those above (line)"
    alone = base.mark_bar(color=_BLUE, height={"band": 0.7}, cornerRadiusEnd=2, aria=False)
    # With a key, each point would be a line of its own.
    together = alt.Chart(data).mark_line(color=_ORANGE, point={"color": _ORANGE, "size": 28}, aria=False)
    return alt.layer(
        alone.encode(alt.X("value:Q", title=title, axis=alt.Axis(tickCount=6))),
        together.encode(_ROW, x="cumulative:Q", order="order:Q"),
        _notes(base),
        _targets(base),
    )


def bars(data: Any, metric: str) -> Any:
    base = alt.Chart(data).encode(_ROW, _KEY)
    counts = base.mark_bar(color=_BLUE, height={"band": 0.7}, cornerRadiusEnd=2)
    return alt.layer(counts.encode(alt.X("value:Q", title="Count", axis=alt.Axis(tickMinStep=1)), **_TIP), _notes(base))


def curves(data: Any, metric: str) -> Any:
    series: dict[str, Any] = {"sort": alt.SortField("order"), "title": None}
    base = alt.Chart(data).encode(alt.X("recased:Q", title="Recased text, %", axis=alt.Axis(tickCount=5)))
    lines = (
        base.transform_filter("!datum.chosen")
        .mark_line(strokeWidth=2, clip=True)
        .encode(
            alt.Y("value:Q", title=f"Expected {metric}, %", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=4)),
            color=alt.Color("label:N", **series),
            strokeDash=alt.StrokeDash("label:N", scale=alt.Scale(range=_DASHES), **series),
        )
    )
    return alt.layer(lines, base.transform_filter("datum.chosen").mark_rule(color=_INK, strokeDash=[2, 2]))


def beside(data: Any, metric: str) -> Any:
    base = alt.Chart().encode(_ROW.axis(ticks=False, domain=False, grid=True))
    sources = alt.Scale(domain=["nerlab, with 95% interval", "published"], range=[_BLUE, _ORANGE])
    ours, theirs = (
        base.transform_calculate(source=repr(name)).encode(
            alt.Color("source:N", scale=sources, title=None, legend=alt.Legend(orient="top"))
        )
        for name in sources.domain
    )
    layers = (
        theirs.mark_tick(thickness=2.5, size=13, opacity=1).encode(x="published:Q"),
        ours.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        ours.mark_circle(size=45, opacity=1).encode(
            alt.X("value:Q", title="F1, %", scale=alt.Scale(zero=False)), **_TIP
        ),
        base.mark_text(align="left", dx=6, aria=False).encode(x=alt.value(190), text="note:N"),
    )
    panel = alt.layer(*layers, data=data).properties(width=190, height=alt.Step(18))
    variants = list(dict.fromkeys(row["series"] for row in data.values))
    return panel.facet(column=alt.Column("series:N", sort=variants, title=None)).resolve_scale(x="independent")


def along(data: Any, metric: str) -> Any:
    series: dict[str, Any] = {"sort": alt.SortField("rank")}
    rows = alt.Axis(ticks=False, domain=False, grid=True, tickBand="extent")
    return (
        alt.Chart(data)
        .mark_circle(opacity=0.75)
        .encode(
            alt.X(
                "value:Q", title="Place in the corpus, %", scale=alt.Scale(domain=[0, 100]), axis=alt.Axis(grid=False)
            ),
            alt.Y("label:N", sort=alt.SortField("order"), title="Gold", axis=rows, scale=alt.Scale(padding=0)),
            alt.YOffset("series:N", scale=alt.Scale(paddingOuter=1), **series),
            alt.Color("series:N", title=None, legend=alt.Legend(orient="top"), **series),
            alt.Size("count:Q", scale=alt.Scale(domainMin=1, range=[22, 130]), legend=None),
            **_TIP,
        )
    )


DRAWINGS: dict[str, Callable[[Any, str], Any]] = {
    drawing.__name__: drawing for drawing in (heat, intervals, forest, budget, bars, curves, along, beside)
}
