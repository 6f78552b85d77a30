import csv
import io

import pytest

from mines_project.lib.spreadsheet import csv_download


def cells(*row):
    response = csv_download(filename="a.csv", header=["h"], rows=[row])
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))[1]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\uff1d1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert cells(text) == [f"'{text}"]


def test_numbers_and_plain_text_are_unchanged():
    assert cells(-100, 'a,"b"\n幸', None) == ["-100", 'a,"b"\n幸', ""]
