"""A setting is understood, or refused in one line that names it and prints no secret."""

import os
import re
import runpy
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.site import ROOT, Site

PUBLIC = {"MINES_PUBLIC_URL": "https://mines.example.org"}
MAIL = {"MINES_MAIL_URL": "smtps://mail.example.org", **PUBLIC}
URL_SETTINGS = {
    "DATABASE_URL": "postgresql://ada:{}@db.example.org:5432/mines",
    "REDIS_URL": "redis://ada:{}@cache.example.org:6379/0",
    "MINES_MAIL_URL": "smtps://ada:{}@mail.example.org:465",
}


def read(**given):
    with mock.patch.dict(os.environ, given, clear=True):
        return runpy.run_path(str(ROOT / "mines_project" / "settings.py"))


def refusal(**given):
    with pytest.raises(ImproperlyConfigured) as refused:
        read(**given)
    assert "\n" not in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MINES_PAYOUT_CAP", "200"),
        ("MINES_PAYOUT_CAP", "10,000"),
        ("MINES_SIGNUPS", "maybe"),
        ("MINES_GUESTS", "off # for now"),
        ("MINES_CONTEST_HOSTS", "guests"),
        ("MINES_STAFF_2FA", "on"),
        ("MINES_TIME_ZONE", "Europe"),
        ("MINES_TIME_ZONE", "UTC+2"),
        ("MINES_SITE_NAME", "two\nlines"),
        ("MINES_SITE_NAME", "Caf\udce9"),
        ("MINES_SITE_NAME", "x" * 61),
        ("MINES_SEAL_KEY", "hunter2"),
        ("MINES_METRICS_TOKEN", "hunter2é"),
        ("MINES_DATA_DIR", '"/srv/mines'),
        ("MINES_DATA_DIR", "“/srv/mines”"),
        ("MINES_DATA_DIR", "$HOME/mines"),
        ("MINES_DATA_DIR", "/srv/mines # the big disk"),
        ("MINES_DATA_DIR", "~nobody-at-all/mines"),
        ("MINES_PUBLIC_URL", "mines.example.org"),
        ("MINES_PUBLIC_URL", "https://example.org/mines"),
        ("MINES_PUBLIC_URL", "https://my_mines.example.org"),
        ("MINES_PUBLIC_URL", "https://:hunter2@example.org"),
        ("MINES_TRUSTED_PROXIES", "proxy"),
        ("MINES_CORS_ORIGINS", "*"),
        ("MINES_CORS_ORIGINS", "https://a.example.org, https://*.example.org"),
        ("MINES_CORS_ORIGINS", "https://example.org/app"),
        ("MINES_COOKIE_PREFIX", "a b;"),
        ("MINES_COOKIE_PREFIX", "__Host-"),
        ("MINES_ALERT_URL", "hooks.example.org/hunter2"),
        ("MINES_ALERT_URL", "file:///hunter2"),
        ("MINES_ALERT_URL", "https://ada:hunter2@hooks.example.org"),
        ("MINES_ALERT_MAIL", "ada"),
        ("MINES_ALERT_MAIL", "ada@"),
        ("MINES_ALERT_MAIL", "ada@example.org, bob@example.org"),
        ("MINES_MAIL_FROM", "Mines <mines@example.org"),
        ("MINES_MAIL_URL", "smtp://:hunter2@mail.example.org"),
        ("MINES_MAIL_URL", "smtp://ada:hunter2é@mail.example.org"),
        ("MINES_MAIL_URL", "smtp://ada:hunter2@mail.example.org?tls=true"),
        ("MINES_MAIL_URL", "smtp://"),
        ("DATABASE_URL", "mysql://root:hunter2@127.0.0.1/mines"),
        ("DATABASE_URL", "postgresql://root:hunter2@127.0.0.1:port/mines"),
        ("DATABASE_URL", "postgresql://root:hunter2@127.0.0.1"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:hunter2@cache/mines"),
        ("REDIS_URL", "redis://:hunter2@cache?ssl_cert_reqs=required"),
        ("REDIS_URL", "rediss://:hunter2@cache?ssl_cert_reqs=requierd"),
        ("REDIS_URL", "rediss://:hunter2@cache?ssl_ca_certs=/no/such/file"),
        ("REDIS_URL", "rediss://cache?password=hunter2"),
    ],
)
def test_a_bad_value_is_refused(name, value):
    line = refusal(**MAIL | {name: value})
    assert name in line
    assert "hunter2" not in line


@pytest.mark.parametrize("name", URL_SETTINGS)
@pytest.mark.parametrize("start", ["zebra", "7319", "", "zebra@"])
@pytest.mark.parametrize("character", "#/?[")
def test_a_password_that_breaks_its_url_is_never_printed(name, start, character):
    line = refusal(**PUBLIC, **{name: URL_SETTINGS[name].format(f"{start}{character}quartz")})
    assert line.startswith(name)
    assert "Percent-encode" in line
    assert not re.search("zebra|7319|quartz", line)


@pytest.mark.parametrize(("typed", "meant"), [("a%23b%2Fc%40d", "a#b/c@d"), ("a@b", "a@b")])
def test_a_password_that_can_be_read_is(typed, meant):
    settings = read(**PUBLIC, **{name: url.format(typed) for name, url in URL_SETTINGS.items()})
    assert settings["DATABASES"]["default"]["PASSWORD"] == settings["EMAIL_HOST_PASSWORD"] == meant


@pytest.mark.parametrize("form", ['"{}"', "'{}'", " {}\r"])
def test_a_value_from_an_env_file_reads_as_a_clean_one(form):
    clean = MAIL | {"MINES_DATA_DIR": "/srv/my mines", "MINES_SIGNUPS": "closed"}
    clean |= {"MINES_SITE_NAME": "Kopalnia Złota", "MINES_PAYOUT_CAP": "500"}
    plain, typed = read(**clean), read(**{name: form.format(v) for name, v in clean.items()})
    for name in ("DATABASES", "EMAIL_HOST", "MINES_SIGNUPS_OPEN", "MINES_SITE_NAME", *PUBLIC):
        assert typed[name] == plain[name]
    assert (str(typed["MINES_DATA_DIR"]), typed["MINES_PAYOUT_CAP"]) == ("/srv/my mines", 500)


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Mines.Example.org:443/", "https://mines.example.org"),
        ("https://mines.example.org.", "https://mines.example.org"),
        ("https://Straße.example:8443", "https://xn--strae-oqa.example:8443"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_an_address_is_read_as_browsers_send_it(typed, origin):
    settings = read(MINES_PUBLIC_URL=typed, MINES_CORS_ORIGINS=f"{typed}, http://localhost:3000")
    assert settings["CSRF_TRUSTED_ORIGINS"] == [origin]
    assert settings["CORS_ALLOWED_ORIGINS"] == [origin, "http://localhost:3000"]


def test_alert_settings():
    hook, address = "https://büro.example/a@b/ä?key=x%20y", "Ada L <ada@example.org>"
    settings = read(**MAIL, MINES_ALERT_URL=hook, MINES_ALERT_MAIL=address)
    assert settings["MINES_ALERT_URL"] == "https://xn--bro-hoa.example/a@b/%C3%A4?key=x%20y"
    assert settings["MINES_ALERT_MAIL"] == address
    assert "needs MINES_MAIL_URL" in refusal(MINES_ALERT_MAIL=address)


def test_every_setting_is_documented_and_passed_on_by_compose():
    asked = set()
    with mock.patch.object(type(os.environ), "get", lambda _, name, default=None: note(name)):

        def note(name):
            asked.add(name)
            return MAIL.get(name, "")

        read()
    names = {name for name in asked if name.startswith("MINES_")} | set(URL_SETTINGS)
    assert len(names) > 20
    guide = (ROOT / "docs/operations.md").read_text()
    compose = (ROOT / "docker-compose.yml").read_text()
    assert [name for name in names if f"`{name}`" not in guide] == []
    assert [name for name in names if f"{name}:" not in compose] == ["MINES_DATA_DIR"]


def test_the_settings_flag_is_obeyed_and_an_exported_module_is_not(tmp_path):
    (tmp_path / "own.py").write_text(
        "from mines_project.settings import *\nTIME_ZONE = 'Asia/Baku'"
    )
    ask = ["shell", "--no-imports", "-c", "import time; print(time.tzname[0])"]
    with Site(tmp_path / "site") as site:
        flagged = site.run(*ask, "--pythonpath", tmp_path, "--settings", "own")
        exported = site.run(*ask, "--pythonpath", tmp_path, DJANGO_SETTINGS_MODULE="own")
    assert (flagged.stdout, exported.stdout) == ("+04\n", "UTC\n")
