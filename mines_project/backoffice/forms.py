"""What an operator fills in."""

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField

from mines_project.accounts.models import User
from mines_project.backoffice.roles import Role


class ReasonForm(forms.Form):
    reason = forms.CharField(label="Reason, for the log", max_length=200, required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60, required=False)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=Role,
        help_text="An auditor sees everything and changes nothing. An operator also runs the site.",
    )


class NewUserForm(BaseUserCreationForm[User]):
    role = RoleForm.base_fields["role"]

    class Meta:
        model = User
        fields = ["username", "email", "role"]
        field_classes = {"username": UsernameField}
        help_texts = {"email": "Optional. It is used only to reset the password."}


def nothing_changed(state: str, reason: str = "") -> str:
    """For a form that was sent twice, or from a page that was out of date."""
    dropped = f" Your reason was not logged: “{reason}”" if reason else ""
    return f"{state}, so nothing changed.{dropped}"
