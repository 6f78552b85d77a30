from itertools import pairwise

import pytest
from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from mines_project.lib.charts import Band, Bars, Line, chart, round_levels
from wallets import series

amounts = st.floats(-1e12, 1e12)


def draw(labels, **series):
    return chart(title="A chart", x_name="Day", labels=labels, **series)


@given(amounts, amounts)
def test_a_few_even_levels_span_any_range(one, other):
    low, high = sorted((one, other))
    levels = round_levels(low, high)
    assert levels[0] <= low + 1e-3
    assert high - 1e-3 <= levels[-1]
    assert 2 <= len(levels) <= 7
    assert len({b - a for a, b in pairwise(levels)}) == 1


def test_a_line_is_placed_by_its_values():
    drawn = draw(["a", "b", "c"], xs=[0, 1, 4], lines=[Line("Net", [-100, 0, 300])])
    assert drawn.shapes[0].path == "M0.00,100.00 25.00,75.00 100.00,0.00"
    assert [tick.label for tick in drawn.y_ticks] == ["−100", "0", "100", "200", "300"]
    assert [tick.label for tick in drawn.x_ticks] == ["a", "c"]


def test_a_band_runs_out_along_its_top_and_back_along_its_bottom():
    drawn = draw(["a", "b"], band=Band("Luck", [0, 10], [40, 50]))
    assert drawn.shapes[0].path == "M0.00,20.00 100.00,0.00 100.00,80.00 0.00,100.00Z"
    assert drawn.rows == [["a", "0", "40"], ["b", "10", "50"]]


def test_bars_stand_on_zero():
    drawn = draw(["a", "b"], bars=Bars("Rounds", [40_000, 50_000]))
    assert drawn.shapes[0].path.startswith("M21.00,100.00V20.00h8.00V100.00Z")
    assert [drawn.y_ticks[0].label, drawn.y_ticks[-1].label] == ["0", "50k"]


def test_one_value_still_draws_and_none_does_not():
    assert draw(["a"], lines=[Line("Net", [7])]).shapes[0].path == "M45,100.00 55,100.00"
    assert draw([], lines=[Line("Net", [])]) is None


def test_labels_stay_text():
    drawn = draw(["<b>"], lines=[Line("<b>", [1])])
    html = render_to_string("lib/chart.html", {"chart": drawn})
    assert "&lt;b&gt;" in html
    assert "<b>" not in html


@pytest.mark.parametrize("last", [1, 2, 200, 201, 399, 10**9])
def test_samples_are_distinct_and_hold_both_ends(last):
    chosen = series.evenly_spaced(1, last)
    assert chosen == sorted(set(chosen))
    assert (chosen[0], chosen[-1], len(chosen)) == (1, last, min(last, series.MOST_POINTS))


def test_a_long_ledger_is_sampled_in_one_query(player, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(series, "MOST_POINTS", 3)
    for _ in range(4):
        player.lose(stake=100)
    wallet = player.wallet
    with django_assert_num_queries(1):
        points = series.balance_series(wallet)
    assert [point[:2] for point in points] == [(1, 1000), (5, 800), (9, 600)]
