"""The API's reference page, drawn from its OpenAPI document with no script."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


class Item(NamedTuple):
    """A parameter, or a field of an object."""

    name: str
    type: str
    description: str


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema()
        schemas = document["components"]["schemas"]
        groups, wanted = defaultdict(list), []
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                described = _operation(operation) | {"method": method.upper(), "path": path}
                groups[operation["tags"][0]].append(described)
                wanted.append(described["gives"])
        context = {
            "groups": dict(groups),
            "objects": _objects(wanted, schemas),
            "document_url": self.get_openapi_url(api, kwargs),
            "site_url": settings.SITE_URL,
        }
        return render(request, "api/reference.html", context)


def _operation(operation: Json) -> Json:
    def body(part: Json) -> str:
        return _type(part["content"]["application/json"]["schema"])

    return {
        "description": operation["description"],
        "parameters": [_item(each["name"], each["schema"]) for each in operation["parameters"]],
        "takes": body(operation["requestBody"]) if "requestBody" in operation else "",
        "gives": body(operation["responses"][200]),
    }


def _objects(names: list[str], schemas: Json) -> Json:
    """The named objects, and those that they hold."""
    objects: Json = {}
    while names:
        if (name := names.pop(0)) in objects or name not in schemas:
            continue
        schema = schemas[name]
        fields = [_item(*each) for each in schema.get("properties", {}).items()]
        about = schema.get("description") or "One of: " + ", ".join(schema["enum"])
        objects[name] = {"description": about, "fields": fields}
        names[:0] = [word for field in fields for word in field.type.split()]
    return objects


def _item(name: str, schema: Json) -> Item:
    default = f" The default is {schema['default']}." if schema.get("default") else ""
    return Item(name, _type(schema), schema.get("description", "") + default)


def _type(schema: Json) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if schema["type"] == "array":
        return f"list of {_type(schema['items'])}"
    if schema.get("maximum", float("inf")) < 2**31:
        return f"{schema['type']} from {schema['minimum']:g} to {schema['maximum']:g}"
    return schema.get("format") or schema["type"]
