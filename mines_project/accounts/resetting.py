"""Mail that lets a player choose a new password."""

import logging
from threading import Thread

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import base36_to_int, urlsafe_base64_encode

from mines_project.accounts import attempts
from mines_project.accounts.expiry import CLOCK_SKEW
from mines_project.accounts.models import User

logger = logging.getLogger(__name__)

# Addresses are not confirmed, so a stranger could attach any number of accounts to one.
MOST_ACCOUNTS_IN_A_MAIL = 10


class LinkTokens(PasswordResetTokenGenerator):
    def check_token(self, user: User | None, token: str | None) -> bool:
        """Django would honour a link that a wrong clock dated next year until next year."""
        if not token or not super().check_token(user, token):
            return False
        made = base36_to_int(token.partition("-")[0])
        return made <= self._num_seconds(self._now() + CLOCK_SKEW)


link_tokens = LinkTokens()


def request_reset(*, email: str, address: str) -> None:
    """Answers alike whether or not an account has this e-mail address. Raises Throttled."""
    attempts.charge(
        [
            attempts.RESET_MAILS_BY_ADDRESS.of(address),
            attempts.RESET_MAILS_BY_RECIPIENT.of(email.casefold()),
        ]
    )
    owners = User.objects.filter(email__iexact=email, is_active=True).order_by("pk")
    if users := list(owners[:MOST_ACCOUNTS_IN_A_MAIL]):
        # Apart from the request, because a wait for the mail server would give the answer away.
        Thread(target=_send, args=[users], name="reset-mail", daemon=True).start()


def _send(users: list[User]) -> None:
    # A server may take two spellings for two mailboxes, so each gets only its own links.
    for email in dict.fromkeys(user.email for user in users):
        context = {
            "site": settings.MINES_PUBLIC_URL,
            "links": [(user.username, _link(user)) for user in users if user.email == email],
            "hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
        }
        body = render_to_string("accounts/reset_mail.txt", context)
        try:
            EmailMessage(f"Reset your {settings.MINES_SITE_NAME} password", body, to=[email]).send()
        except (OSError, ValueError) as error:
            # The kind alone: a mail server's reply may quote the recipient.
            logger.error(
                "A reset mail was not sent (%s). Check MINES_MAIL_URL.", type(error).__name__
            )


def _link(user: User) -> str:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    path = reverse("reset-link", args=[uid, link_tokens.make_token(user)])
    return settings.MINES_PUBLIC_URL + path
