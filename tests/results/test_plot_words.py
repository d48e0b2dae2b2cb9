"""What the plots say, and that they hold still in a replay."""

import re

import pytest

import vswidget as vs
from vswidget.core.view import PlotOptions


def test_captions_say_what_the_model_has_concluded(shop):
    session = vs.Session(shop.assign(price=shop.price.round() // 5), {"Cheap?": ["price"], "Bright?": ["colour"]})
    vs.simulate(session, {"Cheap?": "4 <= price <= 9", "Bright?": "colour in ['red', 'green']"}, 30, marks=[])
    cheap, bright, progress = (
        figure.layout.title.subtitle.text
        for figure in (session.plot.hypotheses("Cheap?"), session.plot.hypotheses("Bright?"), session.plot.shrinkage())
    )
    assert cheap.startswith("Yes for 4 to 9. No for the rest.")
    assert re.match(r"Yes for (red and green|green and red)\. No for the rest\.", bright)
    assert not re.search(r"\bbits?\b|version space|hypothes", progress + session.plot.shrinkage().to_json(), re.I)


def test_a_bar_at_nothing_can_be_clicked(finished, shop):
    bars, lines = finished.plot.hypotheses("Bright?").data[:2]
    assert min(bars.x) < 0.05
    assert (set(lines.x), lines.customdata) == ({1}, bars.customdata)
    assert sorted(shop.colour[list(lines.customdata)]) == sorted(set(shop.colour))


@pytest.mark.parametrize("question", [0, 1])
def test_a_replay_keeps_the_axes(finished, question):
    job, now = finished._learner.fitted()
    layouts = [
        job.task.model_plot(now, PlotOptions(7, question), steps and finished._learner.fitted(steps)[1]).figure[
            "layout"
        ]
        for steps in (None, 3, 12)
    ]
    for layout in layouts[1:]:
        assert (layout["yaxis"], layout["xaxis"]["range"]) == (layouts[0]["yaxis"], layouts[0]["xaxis"]["range"])
