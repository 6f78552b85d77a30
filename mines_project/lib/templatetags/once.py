import secrets

from django import template
from django.utils.html import format_html

from mines_project.lib.once import FIELD

register = template.Library()


@register.simple_tag
def once_field() -> str:
    """Goes beside `{% csrf_token %}`, and makes this copy of the form act only once."""
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, secrets.token_hex(16))
