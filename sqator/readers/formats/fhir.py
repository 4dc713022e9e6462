"""FHIR DiagnosticReport: one row for each, alone or in a Bundle."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from sqator.errors import InputError
from sqator.readers.formats.attachments import from_base64, is_text
from sqator.readers.markup import plain
from sqator.readers.table import Row

Resource = dict[str, Any]


def is_resource(value: object) -> bool:
    return isinstance(value, dict) and "resourceType" in value


def rows(items: Iterable[tuple[str, Any]]) -> Iterator[Row]:
    resources = [found for where, value in items for found in _unbundled(where, value, None)]
    # A report may leave its findings and its readers' names to other resources.
    others = {key: r for _, r, url in resources if is_resource(r) for key in (url, _reference(r))}
    for where, resource, _ in resources:
        if not is_resource(resource):
            yield Row(where, {}, "it is not a FHIR resource")
        elif resource["resourceType"] == "DiagnosticReport":
            yield _row(where, resource, others)


def _unbundled(where: str, value: Any, url: str | None) -> Iterator[tuple[str, Any, str | None]]:
    if not (is_resource(value) and value["resourceType"] == "Bundle"):
        yield where, value, url
        return
    for number, entry in enumerate(_objects(value, "entry"), 1):
        if "resource" in entry:
            place = f"{where}, entry {number}"
            yield from _unbundled(place, entry["resource"], _text(entry, "fullUrl"))


def _row(where: str, report: Resource, others: dict[str | None, Resource]) -> Row:
    contained = {f"#{resource.get('id')}": resource for resource in _objects(report, "contained")}

    def resolve(link: Resource) -> Resource:
        key = _text(link, "reference") or ""
        return contained.get(key) or others.get(key) or {}

    readers = _objects(report, "resultsInterpreter") or _objects(report, "performer")
    people = (link for link in readers if "Organization" not in str(link.get("reference")))
    values = {
        "id": _accession(report),
        "status": _text(report, "status"),
        "time": _text(report, "issued") or _text(report, "meta", "lastUpdated"),
        "version": _text(report, "meta", "versionId"),
        "date": _text(report, "effectiveDateTime") or _text(report, "effectivePeriod", "start"),
        "modality": _modality(report),
        "author": next((_name(link, resolve(link)) for link in people), None),
    }
    try:
        observations = [resolve(link) for link in _objects(report, "result")]
        return Row(where, values | {"text": _report_text(report, observations)})
    except InputError as error:
        return Row(where, values, str(error))


def _report_text(report: Resource, observations: list[Resource]) -> str:
    findings = "\n".join(filter(None, (_text(found, "valueString") for found in observations)))
    body = plain(_presented(report) or findings)
    conclusion = plain(_text(report, "conclusion") or "")
    narrative = report.get("text")
    # A generated narrative only lists the resource's fields, the patient among them.
    if not body and (not conclusion or _text(narrative, "status") != "generated"):
        body = plain(_text(narrative, "div") or "")
    repeated = "".join(conclusion.split()) in "".join(body.split())
    return body if repeated else f"{body}\n{conclusion}".strip()


def _presented(report: Resource) -> str:
    """Forms of one type are parts of the report; another type is the same report again."""
    by_type: dict[str, list[str]] = {}
    for form in _objects(report, "presentedForm"):
        kind = _text(form, "contentType") or ""
        if (data := _text(form, "data")) and is_text(kind):
            charset = re.search(r'charset="?([\w-]+)', kind, re.IGNORECASE)
            text = from_base64(data, charset[1] if charset else None)
            by_type.setdefault(kind.partition(";")[0], []).append(plain(text))
    return "\n".join(dict.fromkeys(by_type.get("text/plain") or next(iter(by_type.values()), [])))


def _accession(report: Resource) -> str | None:
    own, orders = _objects(report, "identifier"), _objects(report, "basedOn")
    every = own + [found for order in orders for found in _objects(order, "identifier")]
    marked = [
        x for x in every if re.search("(?i)acsn|accession", f"{x.get('type')}{x.get('system')}")
    ]
    names = [_text(found, "value") for found in marked + every]
    names += [_text(order, "reference") for order in orders]
    return next(filter(None, names), _text(report, "id"))


def _modality(report: Resource) -> str | None:
    codings = (x for category in _objects(report, "category") for x in _objects(category, "coding"))
    return next((_text(x, "code") for x in codings if "dicom" in str(x.get("system"))), None)


def _name(link: Resource, practitioner: Resource) -> str | None:
    names = (_text(n, "text") or _text(n, "family") for n in _objects(practitioner, "name"))
    return _text(link, "display") or next(names, None) or _text(link, "reference")


def _reference(resource: Resource) -> str:
    return f"{resource['resourceType']}/{resource.get('id')}"


def _objects(parent: Resource, key: str) -> list[Resource]:
    """One release of FHIR has a list where another has one object."""
    value = parent.get(key)
    return [x for x in (value if isinstance(value, list) else [value]) if isinstance(x, dict)]


def _text(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return str(value) if isinstance(value, str | int) else None
