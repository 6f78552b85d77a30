"""Fills in a page's form as a browser would."""

import re
from html import unescape
from urllib.parse import urlencode

from django.test import Client


def form_on(page, button="", **typed):
    """The hidden fields of the form in `main` that has this button, and what is typed."""
    forms = re.findall(r"<form.*?</form>", page.text.partition("<main")[2], re.DOTALL)
    form = next(each for each in forms if button in each)
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', form)
    return {name: unescape(value) for name, value in hidden} | typed


class Browser(Client):
    def __init__(self, user=None):
        super().__init__(enforce_csrf_checks=True)
        if user:
            self.force_login(user)

    def send(self, path, fields, **options):
        return self.post(path, urlencode(fields), "application/x-www-form-urlencoded", **options)

    def fill_in(self, path, button="", **typed):
        return self.send(path, form_on(self.get(path), button, **typed), follow=True)

    def twin(self):
        """This browser as it is now, to be used as if the next reply had never come."""
        twin = Browser()
        twin.cookies.load({name: each.value for name, each in self.cookies.items()})
        return twin
