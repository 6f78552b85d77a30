"""What a program written for one OpenAPI schema would miss in another.

Only structure counts. Components may be renamed, split or joined, and an enum may become a
plain type.
"""


def losses(released, today):
    before, after = _operations(released), _operations(today)
    for name, old in before.items():
        if name not in after:
            yield f"{name} is gone"
            continue
        new = after[name]
        if old["operationId"] != new.get("operationId"):
            yield f"{name} is no longer {old['operationId']}"
        for part, is_request in ((_request, True), (_replies, False)):
            shapes = _shape(released, part(released, old)), _shape(today, part(today, new))
            yield from _compare(name, *shapes, is_request=is_request)


def _operations(document):
    return {
        f"{method.upper()} {route}": operation
        for route, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def _request(document, operation):
    """The parameters and the body, as the fields of one object."""
    parameters = [_resolved(document, each) for each in operation.get("parameters", [])]
    parts = {f"{each['in']} {each['name']}": each for each in parameters}
    if body := _resolved(document, operation.get("requestBody", {})):
        parts["body"] = body | {"schema": _content(body)}
    return {
        "properties": {name: part["schema"] for name, part in parts.items()},
        "required": [name for name, part in parts.items() if part.get("required")],
    }


def _replies(document, operation):
    replies = operation["responses"].items()
    return {"properties": {status: _content(_resolved(document, each)) for status, each in replies}}


def _content(message):
    content = message.get("content", {})
    return {"properties": {media: each.get("schema", {}) for media, each in content.items()}}


def _resolved(document, node):
    if "$ref" not in node:
        return node
    target = document
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return _resolved(document, target)


def _shape(document, schema):
    """A schema without references, allOf, oneOf or anyOf. An `enum` of None allows any value."""
    schema = _resolved(document, schema)
    fields = dict(schema.get("properties", {}))
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            fields[f"({keyword})"] = schema[keyword]
    types = schema.get("type", [])
    own = {
        "types": {types} if isinstance(types, str) else set(types),
        "enum": set(schema["enum"]) if "enum" in schema else None,
        "required": set(schema.get("required", [])),
        "fields": {name: _shape(document, field) for name, field in fields.items()},
    }
    parts = [own, *(_shape(document, part) for part in schema.get("allOf", []))]
    if choices := schema.get("oneOf") or schema.get("anyOf"):
        parts.append(_merged([_shape(document, choice) for choice in choices], any_one=True))
    return _merged(parts, any_one=False)


def _merged(shapes, *, any_one):
    enums = [shape["enum"] for shape in shapes if shape["enum"] is not None]
    required = [shape["required"] for shape in shapes]
    if any_one:
        enum = set.union(*enums) if len(enums) == len(shapes) else None
    else:
        enum = set.intersection(*enums) if enums else None
    fields = {}
    for shape in shapes:
        for name, field in shape["fields"].items():
            fields.setdefault(name, []).append(field)
    return {
        "types": set.union(*(shape["types"] for shape in shapes)),
        "enum": enum,
        "required": set.intersection(*required) if any_one else set.union(*required),
        "fields": {name: _merged(each, any_one=any_one) for name, each in fields.items()},
    }


def _compare(place, old, new, *, is_request):
    for lost in sorted(old["types"] - new["types"]):
        yield f"{place} is no longer of type {lost}"
    if old["enum"] is not None and new["enum"] is not None:
        for lost in sorted(old["enum"] - new["enum"], key=str):
            yield f"{place} lost the value {lost}"
    if is_request:
        for name in sorted(new["required"] - old["required"]):
            yield f"{place} > {name} is now required"
    for name, field in old["fields"].items():
        if name in new["fields"]:
            inner = f"{place} > {name}"
            yield from _compare(inner, field, new["fields"][name], is_request=is_request)
        else:
            yield f"{place} > {name} is gone"
