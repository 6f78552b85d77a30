from tests.release.databases import FIXTURES
from tests.release.scripts import output_of
from tests.support.site import Site


def test_no_command_flag_address_or_task_has_gone(tmp_path):
    released = (FIXTURES / "interface.txt").read_text().splitlines()
    assert {line.split()[0] for line in released} == {"command", "address", "task"}
    today = output_of(Site(tmp_path), "interface.py").splitlines()
    assert [line for line in released if line not in today] == []
