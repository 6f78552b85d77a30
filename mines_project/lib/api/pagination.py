from typing import Any

from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request

_BAD_CURSOR = {"cursor": ["Use the `next` or `previous` address of a page, unchanged."]}


class NewestFirst(CursorPagination):
    """Pages by a number that rises within one wallet, so any page costs the same."""

    ordering = "-sequence"
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 200

    def decode_cursor(self, request: Request) -> Cursor | None:
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise ValidationError(_BAD_CURSOR) from None
        if cursor and cursor.position is not None:
            position = str(cursor.position)
            if not position.isdecimal() or len(position) > 18:
                raise ValidationError(_BAD_CURSOR)
        return cursor

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["next", "previous", "results"],
            "properties": {"next": link, "previous": link, "results": schema},
        }
