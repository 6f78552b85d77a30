"""What the database refuses to do to the staff log, whoever asks."""

from mines_project.lib.triggers import Guard, never_deleted
from mines_project.stafflog.models import MOST_ACTS

_ACTS, _HEAD = "stafflog_staffact", "stafflog_loghead"
_APPEND_ONLY = "the staff log is append-only"

GUARDS = [
    *never_deleted(name="act", table=_ACTS, message=_APPEND_ONLY),
    Guard(name="act_no_update", table=_ACTS, event="UPDATE", message=_APPEND_ONLY),
    # This also stops SQLite's INSERT OR REPLACE, which fires no delete trigger.
    Guard(
        name="act_comes_last",
        table=_ACTS,
        event="INSERT",
        when=f"EXISTS (SELECT 1 FROM {_ACTS} WHERE id BETWEEN NEW.id AND {MOST_ACTS})",
        message=_APPEND_ONLY,
    ),
    *never_deleted(name="log_head", table=_HEAD, message=_APPEND_ONLY),
    Guard(
        name="log_head_only_advances",
        table=_HEAD,
        event="UPDATE",
        when=f"OLD.act BETWEEN NEW.act AND {MOST_ACTS}",
        message=_APPEND_ONLY,
    ),
]
