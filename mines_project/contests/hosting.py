"""What a host does: make a contest, remove an entrant, and end it early."""

from collections.abc import Iterator
from datetime import datetime
from uuid import UUID, uuid5

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from mines_project.accounts.models import User
from mines_project.contests import errors, finishing, rules
from mines_project.contests.models import Contest
from mines_project.contests.names import clean_title
from mines_project.lib.text import timestamp
from rounds.errors import IdempotencyMismatch
from rounds.games import Game
from rounds.terms import mine_count_errors
from wallets.locking import lock_wallet
from wallets.rules import hash_lines


def anyone_may_host() -> bool:
    return bool(settings.MINES_CONTEST_HOSTS == "players")


def why_not_a_host(user: User) -> str | None:
    if not (anyone_may_host() or user.is_staff):
        return "On this server, only staff can host a contest."
    if user.is_guest:
        return "Guests cannot host a contest. Save your account first."
    return None


@transaction.atomic
def create_contest(
    *,
    host: User,
    title: str,
    game: Game,
    rounds: int,
    ends_at: datetime,
    now: datetime,
    starts_at: datetime | None = None,
    mines: int | None = None,
    idempotency_key: str | None = None,
) -> Contest:
    if reason := why_not_a_host(host):
        raise PermissionDenied(reason)
    wallet = lock_wallet(host.pk)
    contest = Contest(
        host=wallet,
        title=clean_title(title),
        game=game.id,
        rounds=rounds,
        mines=mines,
        starts_at=starts_at or now,
        ends_at=ends_at,
        created_at=now,
    )
    if idempotency_key is not None:
        contest.request_key = uuid5(wallet.uuid, f"contest:{idempotency_key}")
        start = timestamp(starts_at) if starts_at else None
        asked = (contest.title, game.id, rounds, mines, start, timestamp(ends_at))
        contest.request_hash = hash_lines(*asked)
        if first := Contest.objects.filter(request_key=contest.request_key).first():
            if first.request_hash != contest.request_hash:
                raise IdempotencyMismatch("This key made another contest. Use a new key.")
            return first
    if wrong := dict(_wrong_terms(contest, now)):
        raise ValidationError(wrong)
    still_open = Contest.objects.filter(host=wallet, finished=False, ends_at__gt=now)
    if still_open.count() >= rules.MOST_OPEN_CONTESTS:
        raise errors.TooManyContests(
            f"You can host {rules.MOST_OPEN_CONTESTS} open contests at a time. End one first."
        )
    contest.save(force_insert=True)
    return contest


def end_contest(*, contest_id: UUID, host_id: int, now: datetime) -> Contest:
    _require_host(finishing.look_up(contest_id, now), host_id)
    return finishing.finish(contest_id, now)


@transaction.atomic
def remove_entrant(*, contest_id: UUID, host_id: int, number: int, now: datetime) -> None:
    """Their rounds stay in their own history. They cannot join again."""
    contest = finishing.lock_contest(contest_id)
    _require_host(contest, host_id)
    entrant = contest.entrants.filter(number=number, removed=False)
    if entrant.exists() and (contest.finished or now >= contest.ends_at):
        raise errors.ContestClosed("This contest has ended, so its standings cannot change.")
    entrant.update(removed=True, ranked=False, folded_nickname=None)


def set_title_hidden(contest_id: UUID, *, hidden: bool) -> bool:
    """For operators. Returns whether anything changed."""
    contest = Contest.objects.filter(pk=contest_id, title_hidden=not hidden)
    return bool(contest.update(title_hidden=hidden))


def _require_host(contest: Contest, user_id: int) -> None:
    if contest.host_id != user_id:
        raise PermissionDenied("Only the host of this contest can do that.")


def _wrong_terms(contest: Contest, now: datetime) -> Iterator[tuple[str, str]]:
    if rules.STAKE not in contest.rules.stakes:
        yield "game", f"{contest.rules.name} has no stake of {rules.STAKE}, which contests need."
    if not 1 <= contest.rounds <= rules.MOST_ROUNDS:
        yield "rounds", f"A contest has 1 to {rules.MOST_ROUNDS} rounds."
    if contest.mines is not None:
        yield from mine_count_errors(contest.rules, contest.mines).items()
    if contest.starts_at - now > rules.FURTHEST_START:
        yield "starts_at", f"Choose a start within {rules.FURTHEST_START.days} days."
    if contest.ends_at <= now:
        yield "ends_at", "Choose an end that has not passed."
    elif contest.ends_at <= contest.starts_at:
        yield "ends_at", "Choose an end that comes after the start."
    elif contest.ends_at - contest.starts_at > rules.LONGEST_CONTEST:
        yield "ends_at", f"A contest lasts at most {rules.LONGEST_CONTEST.days} days."
