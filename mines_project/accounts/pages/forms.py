from contextlib import suppress
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.views.decorators.debug import sensitive_variables

from mines_project.accounts.credentials import WRONG_CODE, WRONG_PASSWORD, CodeRequired, check_code
from mines_project.accounts.guests import is_guest
from mines_project.accounts.models import User

PASSWORD_ADVICE = "At least 8 characters. Not a common one, all digits, or much like your name."
CODE_ADVICE = "The six digits in your authenticator app, or one of your recovery codes."


def password_field(label: str, *, new: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1024,
        help_text=PASSWORD_ADVICE if new else "",
        widget=forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"}),
    )


def email_field(**options: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "email"})
    return forms.EmailField(label="E-mail address", max_length=254, widget=widget, **options)


def code_field(help_text: str, **attributes: object) -> forms.CharField:
    usual = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}
    widget = forms.TextInput({**usual, **attributes})
    return forms.CharField(label="Code", max_length=40, help_text=help_text, widget=widget)


class SignUpForm(forms.Form):
    """`sign_up` judges the values, as it does for the API."""

    username = auth.UsernameField(
        max_length=150, help_text="Letters of any script, digits and @ . + - _"
    )
    password = password_field("Password", new=True)
    email = email_field(required=False, help_text="Optional. Used only to reset your password.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not settings.MINES_MAIL:
            del self.fields["email"]


class SignInForm(auth.AuthenticationForm):
    error_messages = {**auth.AuthenticationForm.error_messages, "invalid_login": WRONG_PASSWORD}

    @property
    def leaves_a_guest(self) -> bool:
        """`accounts/fields.html` then warns, and sends `leave_guest` to show that it did."""
        return self.request is not None and is_guest(self.request)

    def clean(self) -> dict[str, Any]:
        if self.leaves_a_guest and "leave_guest" not in self.data:
            raise forms.ValidationError("You have played as a guest since this page was opened.")
        return super().clean()


class StaffSignInForm(SignInForm):
    error_messages = {
        **SignInForm.error_messages,
        "invalid_login": "The name or password is wrong, or the account is suspended or not staff.",
    }

    def confirm_login_allowed(self, user: AbstractBaseUser) -> None:
        if not cast(User, user).is_staff:
            raise self.get_invalid_login_error()


class CodeForm(forms.Form):
    code = code_field(CODE_ADVICE, autofocus=True)


class ResetRequestForm(forms.Form):
    email = email_field()


class NewPasswordForm(forms.Form):
    new_password = password_field("New password", new=True)

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.user = user

    @sensitive_variables()
    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        validate_password(password, self.user)
        return password

    def save(self) -> User:
        self.user.set_password(self.cleaned_data["new_password"])
        # The one field, so as not to undo a suspension made since the user was read.
        self.user.save(update_fields=["password"])
        return self.user


class ConfirmedForm(forms.Form):
    """Asks for the password again. Wrong ones count as failed sign-ins."""

    password = password_field("Current password")

    def __init__(self, *args: Any, request: HttpRequest, **options: Any) -> None:
        super().__init__(*args, **options)
        self.request, self.user = request, cast(User, request.user)

    @sensitive_variables()
    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        # This login has passed the second factor already.
        with suppress(CodeRequired):
            if authenticate(self.request, username=self.user.username, password=password) is None:
                raise forms.ValidationError("That is not your password.")
        return password


class ChangePasswordForm(ConfirmedForm, NewPasswordForm):
    field_order = ["password", "new_password"]


class EmailForm(ConfirmedForm):
    email = email_field(required=False, help_text="Leave it empty to remove it.")

    field_order = ["email", "password"]


class TurnOnForm(ConfirmedForm):
    code = code_field("The six digits that the app now shows.", inputmode="numeric")

    field_order = ["code", "password"]


class BothFactorsForm(ConfirmedForm):
    code = code_field(CODE_ADVICE)

    def clean_code(self) -> str:
        code: str = self.cleaned_data["code"]
        # A mistyped password must not use up a recovery code.
        if "password" in self.cleaned_data and not check_code(self.request, self.user, code):
            raise forms.ValidationError(WRONG_CODE)
        return code


class WindUpForm(ConfirmedForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.user.is_guest:
            del self.fields["password"]


class TokenForm(forms.Form):
    name = forms.CharField(label="Name of the new token", max_length=60, required=False)
