import smtplib
from typing import Any

from django.core.mail.backends.smtp import EmailBackend


class _TlsWhereOffered(smtplib.SMTP):
    def starttls(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        self.ehlo_or_helo_if_needed()
        if not self.has_extn("starttls"):
            return 502, b"STARTTLS is not offered"
        return super().starttls(*args, **kwargs)


class TlsWhereOfferedBackend(EmailBackend):
    """For `smtp://`. A certificate that fails its check stops the mail, as it does in Django's."""

    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _TlsWhereOffered
