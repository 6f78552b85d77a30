"""Titles and nicknames as they are stored."""

import unicodedata

from django.core.exceptions import ValidationError
from precis_i18n import get_profile

from mines_project.contests.rules import LONGEST_NICKNAME, LONGEST_TITLE

_AS_SHOWN = get_profile("NicknameCasePreserved")
_AS_COMPARED = get_profile("NicknameCaseMapped")
# Phones put this after a heart or a star. RFC 8266 refuses it, as it does all that is invisible.
_EMOJI_STYLE = "\ufe0f"


def clean_title(typed: str) -> str:
    title = " ".join(typed.split())
    kinds = {unicodedata.category(character) for character in title}
    if kinds & {"Cc", "Cs"}:
        raise ValidationError({"title": "A title cannot hold control characters."})
    if kinds <= {"Cf", "Zs"} or len(title) > LONGEST_TITLE:
        raise ValidationError({"title": f"Give a title of 1 to {LONGEST_TITLE} characters."})
    return title


def clean_nickname(typed: str) -> str:
    """By RFC 8266, which allows spaces, symbols and every script."""
    try:
        nickname: str = _AS_SHOWN.enforce(" ".join(typed.replace(_EMOJI_STYLE, "").split()))
        fold(nickname)
    except UnicodeEncodeError:
        message = "Use letters, digits, spaces, punctuation and simple emoji in a nickname."
        raise ValidationError({"nickname": message}) from None
    if len(nickname) > LONGEST_NICKNAME:
        message = f"A nickname has at most {LONGEST_NICKNAME} characters."
        raise ValidationError({"nickname": message})
    return nickname


def fold(nickname: str) -> str:
    """Nicknames that fold to the same text count as one."""
    folded: str = _AS_COMPARED.enforce(nickname)
    return folded


def default_nickname(username: str) -> str:
    try:
        return clean_nickname(username[:LONGEST_NICKNAME])
    except ValidationError:
        return "Player"
