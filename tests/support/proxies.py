"""Caddy and nginx on loopback, with the lines that docs/deployment.md gives for them."""

import re
import socket

from tests.support.processes import free_port
from tests.support.services import program
from tests.support.site import ROOT


def start_nginx(site, config, *, port):
    nginx = program("nginx", "/usr/sbin/nginx", hint="apt install nginx-light")
    files = site.folder / f"nginx-{port}"
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {files}-{kind};" for kind in kinds)
    files.with_suffix(".conf").write_text(
        f"daemon off; master_process off; pid {files}.pid; events {{}}\n"
        f"http {{ {scratch} access_log {files}.access.log;\n{config} }}"
    )
    command = [nginx, "-e", "stderr", "-c", files.with_suffix(".conf")]
    return site.process(command, ready=lambda: _listens(port)).start()


def documented_nginx(site, certificate, *, upstream, port=None, extra=""):
    """Started, with its address in `.url`. `extra` goes beside `proxy_pass`."""
    port = port or free_port()
    config = _documented(
        "nginx",
        {
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/ssl/mines/fullchain.pem": certificate.file,
            "/etc/ssl/mines/privkey.pem": certificate.key_file,
            "127.0.0.1:8000;": f"127.0.0.1:{upstream}; {extra}",
        },
    )
    proxy = start_nginx(site, config, port=port)
    proxy.url = f"https://127.0.0.1:{port}"
    return proxy


def documented_caddy(site, certificate, *, upstream, port=None, extra=""):
    """Started, with its address in `.url`. `extra` goes inside `reverse_proxy`."""
    caddy, port = program("caddy", hint="apt install caddy"), port or free_port()
    tls = f"bind 127.0.0.1\ntls {certificate.file} {certificate.key_file}"
    config = _documented(
        "caddyfile",
        {
            # So that it opens no other port, and asks nobody for a certificate.
            "log {": "admin off\nauto_https off\nlog {",
            "mines.example.org {": f"https://:{port} {{\n{tls}",
            "127.0.0.1:8000": f"127.0.0.1:{upstream} {{\n{extra}\n}}",
        },
    )
    file = site.folder / f"Caddyfile-{port}"
    file.write_text(config)
    command = [caddy, "run", "--adapter", "caddyfile", "--config", file]
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(site.folder))
    proxy = site.process(command, ready=lambda: _listens(port), **homes).start()
    proxy.url = f"https://127.0.0.1:{port}"
    return proxy


def _documented(language, stand_ins):
    page = (ROOT / "docs/deployment.md").read_text()
    (config,) = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    for text, stand_in in stand_ins.items():
        assert config.count(text) == 1, text
        config = config.replace(text, str(stand_in))
    return config


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
