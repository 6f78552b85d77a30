from typing import Any
from urllib.parse import urlsplit

from django.http import QueryDict
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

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

    def get_paginated_response(self, data: Any) -> Response:
        return page_response(data, next=self.get_next_link(), previous=self.get_previous_link())

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        cursor = {
            "type": "string",
            "nullable": True,
            "description": "Send it as `cursor`, with the same filters. Null on the last page.",
        }
        fields = {"next": link, "next_cursor": cursor, "previous": link, "results": schema}
        return {"type": "object", "required": list(fields), "properties": fields}


def page_response(results: Any, *, next: str | None, previous: str | None = None) -> Response:
    """Any page of the API. A generated client cannot follow a link, so it gets the cursor too."""
    cursor = QueryDict(urlsplit(next).query)["cursor"] if next else None
    return Response({"next": next, "next_cursor": cursor, "previous": previous, "results": results})
