"""Statements as people save them, and files that are no statement at all."""

import pytest
from hypothesis import given, settings

from mines_project.statements.reading import Unreadable
from mines_project.statements.verification import verify
from tests.statements.fuzzing import damaged
from tests.statements.running import mines, saved
from tests.statements.saved_files import NOT_READABLE, SAME
from tests.statements.story import EARLIER, STATEMENT


@pytest.mark.parametrize("how", SAME)
def test_it_verifies_however_it_was_saved(tmp_path, how):
    assert mines("verify", saved(tmp_path, SAME[how])) == mines("verify", STATEMENT)


@pytest.mark.parametrize("cause", NOT_READABLE)
def test_an_unreadable_file_gets_one_line_that_names_the_cause(tmp_path, cause):
    path = saved(tmp_path, NOT_READABLE[cause])
    for arguments in ([path], [STATEMENT, "--since", path]):
        status, output = mines("verify", *arguments)
        assert status == 2
        assert cause in output
        assert output.startswith(str(path))
        assert "\n" not in output


def test_a_missing_file_and_a_folder(tmp_path):
    assert mines("verify", tmp_path / "none") == (
        2,
        f"{tmp_path}/none cannot be read: No such file or directory.",
    )
    assert "Is a directory" in mines("verify", tmp_path).output


@settings(max_examples=400)
@given(content=damaged(STATEMENT))
def test_no_damage_ends_in_a_traceback_or_passes(tmp_path, content):
    try:
        result = verify(str(saved(tmp_path, content)), since=str(EARLIER))
    except Unreadable as reason:
        message = str(reason)
    else:
        message = " ".join(str(fault) for _, fault in result.faults)
        if result.is_sound:
            assert result.wallet == verify(str(STATEMENT)).wallet
    assert message.isprintable()
