"""What the database refuses to do to rounds and seed pairs, whoever asks."""

from mines_project.lib.triggers import Guard, any_changed, never_deleted

_ROUNDS = "rounds_round"
_PAIRS = "rounds_seedpair"
_ROUND_KEPT = "a round is kept for ever"
_PAIR_KEPT = "a seed pair is kept for ever"

_TERMS_CHANGED = any_changed(
    *("id", "wallet_id", "seed_pair_id", "nonce", "sequence", "started_at"),
    *("game", "rules_version", "mines", "stake"),
)
_PROMISES_CHANGED = any_changed(
    *("id", "wallet_id", "number", "after_sequence", "origin", "created_at"),
    *("server_seed_hash", "next_server_seed_hash", "client_seed", "client_seed_source"),
)

GUARDS = [
    *never_deleted(name="round", table=_ROUNDS, message=_ROUND_KEPT),
    Guard(
        name="round_only_advances",
        table=_ROUNDS,
        event="UPDATE",
        when=f"""OLD.status <> 'active' OR {_TERMS_CHANGED}
            OR COALESCE(NEW.payout_cap, 0) <> COALESCE(OLD.payout_cap, 0)
            OR (NEW.contest IS NULL) <> (OLD.contest IS NULL) OR NEW.contest <> OLD.contest
            OR (OLD.picks <> ''
                AND SUBSTR(NEW.picks || ',', 1, LENGTH(OLD.picks) + 1) <> OLD.picks || ',')""",
        message="a round keeps its terms and its picks, and a finished one never changes",
    ),
    Guard(
        name="round_needs_active_pair",
        table=_ROUNDS,
        event="INSERT",
        when=f"""NOT EXISTS (
            SELECT 1 FROM {_PAIRS} pair WHERE pair.id = NEW.seed_pair_id
            AND pair.wallet_id = NEW.wallet_id AND pair.retired_at IS NULL)""",
        message="a round is dealt from the active seed pair of its player",
    ),
    *never_deleted(name="pair", table=_PAIRS, message=_PAIR_KEPT),
    Guard(
        name="pair_only_retires",
        table=_PAIRS,
        event="UPDATE",
        when=f"OLD.retired_at IS NOT NULL OR NEW.retired_at IS NULL OR {_PROMISES_CHANGED}",
        message="a seed pair changes only by being retired",
    ),
    # INSERT OR REPLACE deletes the row in its way without firing a delete trigger.
    Guard(
        name="round_no_replace",
        table=_ROUNDS,
        event="INSERT",
        when=f"""EXISTS (
            SELECT 1 FROM {_ROUNDS} WHERE id = NEW.id
            OR (wallet_id = NEW.wallet_id AND sequence = NEW.sequence)
            OR (seed_pair_id = NEW.seed_pair_id AND nonce = NEW.nonce))
            OR EXISTS (SELECT 1 FROM {_ROUNDS} WHERE contest_key = NEW.contest_key)
            OR EXISTS (
            SELECT 1 FROM {_ROUNDS} WHERE wallet_id = NEW.wallet_id AND status = 'active')""",
        message=_ROUND_KEPT,
        vendor="sqlite",
    ),
    Guard(
        name="pair_no_replace",
        table=_PAIRS,
        event="INSERT",
        when=f"""EXISTS (
            SELECT 1 FROM {_PAIRS} WHERE id = NEW.id OR server_seed_hash = NEW.server_seed_hash
            OR (wallet_id = NEW.wallet_id AND number = NEW.number))
            OR EXISTS (
            SELECT 1 FROM {_PAIRS} WHERE wallet_id = NEW.wallet_id AND retired_at IS NULL)""",
        message=_PAIR_KEPT,
        vendor="sqlite",
    ),
]
