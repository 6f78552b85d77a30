"""What the site's frame needs in order to speak, and to offer, each language."""

from django import template
from django.conf import settings
from django.http import QueryDict
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.utils.translation import get_language, get_language_info

register = template.Library()


@register.simple_tag
def script_catalogue() -> str:
    """Put it before any module, since deferred scripts run in their order.

    Every module therefore waits for it, and at its default priority it would be fetched last.
    """
    if (language := get_language()) == settings.LANGUAGE_CODE:
        return ""
    url = static(f"languages/{language}.js")
    return format_html('<script src="{}" defer fetchpriority="high"></script>', url)


@register.simple_tag(takes_context=True)
def language_links(context: template.Context) -> str:
    """Each leads to this same page, through `web.languages`.

    Leaving a page that `is_shown_once` would lose its secret, so there they open another tab.
    """
    target = "_blank" if context.get("is_shown_once") else "_self"
    query = context["request"].GET.copy() if "request" in context else QueryDict(mutable=True)
    current, links = get_language(), []
    for code, _ in settings.LANGUAGES:
        query["language"] = code
        name = capfirst(get_language_info(code)["name_local"])
        links.append(
            (query.urlencode(), code, "true" if code == current else "false", target, name)
        )
    return format_html_join(
        "", '<a href="?{}" lang="{}" aria-current="{}" target="{}" rel="nofollow">{}</a>', links
    )
