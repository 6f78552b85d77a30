"""Dates and times as staff type and read them, which is in MINES_TIME_ZONE."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.forms.utils import from_current_timezone
from django.utils import timezone
from django.utils.dateparse import parse_date, parse_datetime
from django.utils.html import format_html
from django.utils.safestring import SafeString

_YEARS = range(1970, 3000)


def in_site_zone(moment: datetime) -> datetime:
    return moment.astimezone(settings.MINES_TIME_ZONE)


def start_of(value: date | datetime) -> datetime:
    """In UTC, where adding to a moment takes no notice of daylight saving time."""
    if not isinstance(value, datetime):
        value = datetime.combine(value, time.min, settings.MINES_TIME_ZONE)
    return value.astimezone(UTC)


def end_of(value: date | datetime) -> datetime:
    """The first moment after a day. A time is its own end."""
    return start_of(value if isinstance(value, datetime) else value + timedelta(days=1))


class DayAndTime(forms.Widget):
    """A date, and a time that may be left out. A link may give both under the date's name."""

    time_label = "Time of day"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        return f"{data.get(name, '')} {data.get(f'{name}_time', '')}".strip()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        day, clock = _split(value or "")
        clock_attrs = {"type": "time", "aria-label": self.time_label}
        if clock.count(":") > 1:
            clock_attrs["step"] = "any"
        return format_html(
            '<span class="day-and-time">{}{}</span>',
            forms.TextInput({"type": "date"}).render(name, day, attrs, renderer),
            forms.TextInput(clock_attrs).render(f"{name}_time", clock, None, renderer),
        )


class MomentField(forms.Field):
    """Gives a date, or a datetime if a time was typed too."""

    widget = DayAndTime
    default_error_messages = {
        "invalid": "Write a real date, as 2026-03-31, with or without a time, as 18:30."
    }

    def __init__(self, *, label: str, **options: Any) -> None:
        super().__init__(label=label, **options)
        self.widget.time_label = f"Time of day for “{label}”"

    def to_python(self, value: str | None) -> date | datetime | None:
        if not value:
            return None
        if (found := _parse(value)) is None:
            raise ValidationError(self.error_messages["invalid"], code="invalid")
        if found.year not in _YEARS:
            raise ValidationError(f"Choose a year from {_YEARS[0]} to {_YEARS[-1]}.")
        if not isinstance(found, datetime):
            return found
        try:
            with timezone.override(settings.MINES_TIME_ZONE):
                return from_current_timezone(found)
        except ValidationError:
            raise ValidationError(
                f"The clocks of {settings.MINES_TIME_ZONE} skipped or repeated {found:%H:%M} on "
                "that day. Choose another time, or give an offset from UTC in the address."
            ) from None


def _parse(text: str) -> date | datetime | None:
    try:
        return parse_date(text) or parse_datetime(text.upper())
    except ValueError:
        return None


def _split(text: str) -> tuple[str, str]:
    """As the two inputs can show it."""
    found = _parse(text)
    if not isinstance(found, datetime) or found.year not in _YEARS:
        day, _, clock = text.partition(" ")
        return ("", day) if ":" in day else (day, clock)
    local = in_site_zone(found) if found.tzinfo else found
    return f"{local:%F}", f"{local:%T}" if local.second else f"{local:%R}"
