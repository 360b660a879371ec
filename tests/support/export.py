"""Rewrites JSON from standard input as some other program would export it.

usage: export.py otel|without-dots|streamed-zip|portal-us|portal-german|portal-british
"""

import csv
import json
import sys
import zipfile
from datetime import datetime

COLUMNS = {
    "Level": "level",
    "AuditId": "auditID",
    "Stage": "stage",
    "RequestUri": "requestURI",
    "Verb": "verb",
    "User": "user",
    "SourceIps": "sourceIPs",
    "UserAgent": "userAgent",
    "ObjectRef": "objectRef",
    "ResponseStatus": "responseStatus",
    "RequestObject": "requestObject",
    "ResponseObject": "responseObject",
    "RequestReceivedTime [UTC]": "requestReceivedTimestamp",
    "StageReceivedTime [UTC]": "stageTimestamp",
}
PORTALS = {
    "portal-us": (",", "%m/%d/%Y, %I:%M:%S.{}\u202f%p"),
    "portal-german": (";", "%d.%m.%Y, %H:%M:%S.{}"),
    "portal-british": (",", "%d/%m/%Y, %H:%M:%S.{}"),
}


def records():
    text = sys.stdin.read()
    return json.loads(text)["items"] if text.startswith("{\n") else map(json.loads, text.splitlines())


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": k, "value": any_value(v)} for k, v in value.items()]}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(item) for item in value]}}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int):
        return {"intValue": str(value)}
    return {} if value is None else {"stringValue": value}


def without_dots(value):
    if isinstance(value, dict):
        return {key.replace(".", "_"): without_dots(member) for key, member in value.items()}
    return [without_dots(item) for item in value] if isinstance(value, list) else value


def cell(record, field, time_format):
    value = record.get(field, "")
    if field.endswith("Timestamp"):
        at = datetime.strptime(value, "%Y-%m-%dT%H:%M:%S.%fZ")
        return at.strftime(time_format).format(f"{at.microsecond // 1000:03}")
    return value if isinstance(value, str) else json.dumps(value, indent=1)


form = sys.argv[1]
if form == "otel":
    for item in records():
        print(json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": [{"body": any_value(item)}]}]}]}))
elif form == "without-dots":
    for item in records():
        print(json.dumps(without_dots(item)))
elif form == "streamed-zip":
    with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("audit.log", sys.stdin.read())
else:
    separator, times = PORTALS[form]
    with open(1, "w", encoding="utf-8-sig", newline="") as out:
        table = csv.writer(out, delimiter=separator)
        table.writerow(COLUMNS)
        table.writerows([cell(item, field, times) for field in COLUMNS.values()] for item in records())
