import pytest

from mines_project.lib import triggers
from rounds.models import DailyTally, SupportTable
from tests.audit.test_tampering import DELETE, ENTRY, TALLY, WALLET
from tests.statements.running import mines
from tests.support.tampering import behind_the_back
from wallets.selectors import read_wallet_state


def test_sound_books_are_left_alone(ada):
    assert mines("rebuild") == (0, "Nothing needed changing.\n")


@pytest.mark.parametrize(
    ("edit", "change"),
    [
        (WALLET("balance = 5000"), "changed wallet's balance from 5000 to 803"),
        (WALLET("carry = 'lots', in_play = 0"), "changed wallet's carry from lots to 3/4"),
        (WALLET("sequence = 2"), "changed wallet's head sequence from 2 to 8"),
        (WALLET("sequence = 99"), "changed wallet's head sequence from 99 to 8"),
        pytest.param(
            WALLET("updated_at = 'never', balance = 'rich', hash = 5"),
            "changed wallet's time of last entry from neverZ",
            marks=pytest.mark.only_on("sqlite"),
        ),
    ],
)
def test_a_wallet_is_repaired_from_its_ledger(ada, edit, change):
    before = read_wallet_state(ada.id)
    behind_the_back(edit, ada.id)
    status, output = mines("rebuild")
    assert (status, f"Player ada: {change}" in output) == (0, True)
    assert read_wallet_state(ada.id) == before
    assert mines("audit").status == 0


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (ENTRY(3, "amount = 12"), "entry 3, credit of floor(gross + carry): expected 11"),
        (DELETE("wallets_ledgerentry", "sequence = 8"), "its ledger ends at entry 7"),
    ],
)
def test_a_broken_ledger_is_refused_and_the_rest_repaired(ada, edit, reason):
    behind_the_back(edit, ada.id)
    behind_the_back("UPDATE wallets_wallet SET balance = 5000")
    status, output = mines("rebuild")
    assert (status, ada.wallet.balance) == (1, 5000)
    assert f"Player ada: refused, because the ledger is broken: {reason}" in output
    assert "Player bob: changed wallet's balance" in output


@pytest.mark.parametrize(
    "edit", [TALLY("wins = 0"), TALLY("game = 'poker'"), DELETE("rounds_dailytally", "1 = 1")]
)
def test_tallies_are_counted_again(ada, edit):
    tallies = DailyTally.objects.filter(wallet_id=ada.id).order_by("day")
    numbers = tallies.values_list("game", "rounds", "wins", "credited", "best_hundredths")
    before = list(numbers)
    behind_the_back(edit, ada.id)
    assert "in the tally of 'classic'" in mines("rebuild").output
    assert list(numbers.all()) == before


def test_triggers_and_support_tables_are_put_back(ada, unconstrained):
    SupportTable.objects.update(boards=b"")
    triggers.remove()
    output = mines("rebuild").output
    assert "Put back the trigger entry_no_update" in output
    assert "support table of prefix with 3 mines" in output
    assert mines("audit").status == 0
