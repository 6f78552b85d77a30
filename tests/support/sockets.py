"""Clients that send half a request, or read none of the reply."""

import select
import socket
from contextlib import contextmanager


@contextmanager
def raw_request(server, line, *headers, body=b""):
    with socket.socket() as client:
        # A small window, so that a client which does not read soon holds the server up.
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
        client.settimeout(60)
        client.connect(("127.0.0.1", server.port))
        head = "\r\n".join([f"{line} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""])
        client.sendall(head.encode() + body)
        yield client


def status_of(client):
    return int(client.recv(12)[9:])


def was_reset(client):
    """Without reading, which would let the server send more."""
    poll = select.poll()
    poll.register(client, select.POLLERR | select.POLLHUP)
    return bool(poll.poll(0))
