"""A list's whole query string is one form. No name in it is ever taken for a field lookup."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q

from mines_project.backoffice.search import Subject, find_subject

_YEARS = range(1970, 3000)


@dataclass(frozen=True)
class Choice:
    """A drop-down list: for each value, its label and its condition."""

    name: str
    options: dict[str, tuple[str, Q]]

    @classmethod
    def of_field(cls, name: str, choices: Iterable[tuple[Any, Any]]) -> "Choice":
        options = {
            str(value): (str(label).capitalize(), Q((name, value))) for value, label in choices
        }
        return cls(name, options)


@dataclass(frozen=True)
class Period:
    """Both ends are included, and either may be open."""

    first: datetime | None
    last: datetime | None

    def lookups(self, field: str) -> dict[str, datetime]:
        ends = {f"{field}__gte": self.first, f"{field}__lte": self.last}
        return {lookup: moment for lookup, moment in ends.items() if moment}


def check_year(value: date) -> None:
    if value.year not in _YEARS:
        raise ValidationError(f"Choose a year from {_YEARS[0]} to {_YEARS[-1]}.")


class Filters(forms.Form):
    def __init__(
        self, data: Any, *, search_hint: str, choices: Iterable[Choice], dated: bool
    ) -> None:
        super().__init__(data, label_suffix="")
        self.choices = list(choices)
        if search_hint:
            box = forms.SearchInput({"placeholder": search_hint})
            self.fields["q"] = forms.CharField(label="Search", max_length=200, widget=box)
        for choice in self.choices:
            labels = [(value, label) for value, (label, _) in choice.options.items()]
            self.fields[choice.name] = forms.ChoiceField(choices=[("", "Any"), *labels])
        if dated:
            self.fields |= {"since": _day("From (UTC)"), "until": _day("To (UTC)")}
        self.order_fields(["q"])
        for field in self.fields.values():
            field.required = False

    def clean(self) -> None:
        if unknown := sorted(self.data.keys() - self.fields.keys() - {"after"}):
            known = ", ".join(self.fields) or "none"
            raise ValidationError(
                f"There is no filter “{unknown[0][:60]}”. This list has: {known}."
            )
        first, last = self.period.first, self.period.last
        if first and last and first > last:
            raise ValidationError({"until": "The last day is before the first."})

    @property
    def text(self) -> str:
        return str(self.cleaned_data.get("q", ""))

    @property
    def period(self) -> Period:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        return Period(
            since and datetime.combine(since, time.min, UTC),
            until and datetime.combine(until, time.max, UTC),
        )

    def subject(self) -> Subject | None:
        return find_subject(self.text) if self.text else None

    def conditions(self) -> list[Q]:
        chosen = ((each.options, self.cleaned_data[each.name]) for each in self.choices)
        return [options[value][1] for options, value in chosen if value]


class FindingFilters(Filters):
    audit = forms.IntegerField(min_value=1, max_value=2**63 - 1)

    def conditions(self) -> list[Q]:
        run_id = self.cleaned_data["audit"]
        return [Q(run_id=run_id)] if run_id else []


class MomentForm(forms.Form):
    at = forms.DateTimeField(
        label="Balance as of (UTC)",
        required=False,
        validators=[check_year],
        widget=forms.DateTimeInput({"type": "datetime-local", "step": "1"}),
        error_messages={"invalid": "Write a moment as 2026-03-31 18:30:00."},
    )


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        input_formats=["%Y-%m-%d"],
        validators=[check_year],
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "Write a real date, as 2026-03-31."},
    )
