"""Audit logs of any size, made from the recordings."""

import gzip
import itertools
import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from harness import Bench

RECORDINGS = Path(__file__).resolve().parent.parent / "fixtures" / "recordings"
MEGABYTES = 1000
ROLLOUT_RESOURCES = ("deployments", "replicasets", "pods", "events", "services")

Record = dict[str, Any]


def busy_log(bench: Bench, megabytes: int = MEGABYTES) -> Path:
    """Most of its records are writes that a rollout depends on."""
    return bench.input(f"busy-{megabytes}.log", _write, bench.scaled(megabytes), False)


def production_log(bench: Bench) -> Path:
    """Nine records in ten are reads, leases and other resources, and half of the pods are a Job's."""
    return bench.input("production.log", _write, bench.scaled(MEGABYTES), True)


def _write(path: Path, megabytes: int, is_diluted: bool) -> None:
    folders = sorted(RECORDINGS.iterdir())
    logs = (gzip.decompress((folder / "audit.jsonl.gz").read_bytes()) for folder in folders)
    lines = b"".join(logs).splitlines()
    records = sorted(map(json.loads, lines), key=lambda record: str(record["stageTimestamp"]))
    text = "".join(
        json.dumps(record, separators=(",", ":")) + "\n"
        for record in (_diluted(records) if is_diluted else records)
    )
    day = date.fromisoformat(records[0]["stageTimestamp"][:10])
    pattern = _with_blanks(text, [folder.name for folder in folders], day)
    with path.open("w") as file:
        for copy in range(max(1, round(megabytes * 1e6 / len(text)))):
            numbered = pattern.replace("\1", f"{copy + 1000}")
            file.write(numbered.replace("\2", str(day + timedelta(copy))))


def _with_blanks(text: str, namespaces: list[str], day: date) -> str:
    """Marks where each copy differs: by its number in names, IDs and versions, and by its day."""
    names = "|".join(namespaces)
    text = re.sub(f'("namespace":"|/namespaces/)({names})(?=["/?])', "\\1\\2-\1", text)
    text = re.sub(r'"[0-9a-f]{4}(?=[0-9a-f]{4}(-[0-9a-f]{4}){3}-)', '"\1', text)
    text = re.sub(r'(?<="resourceVersion":")\d+', lambda found: "\1" + found[0].zfill(6), text)
    return text.replace(f"{day}T", "\2T")


def _matters(record: Record) -> bool:
    is_write = record["verb"] not in ("get", "list", "watch")
    return is_write and record["objectRef"]["resource"] in ROLLOUT_RESOURCES


def _diluted(records: list[Record]) -> Iterator[Record]:
    others = itertools.cycle([record for record in records if not _matters(record)])
    numbers = itertools.count()
    for record in filter(_matters, records):
        yield record
        times = {key: record[key] for key in ("requestReceivedTimestamp", "stageTimestamp")}
        if _is_about_pod(record):
            yield _as_of_job(record)
        for place in range(9):
            audit_id = f"00000000-0000-4000-8000-{next(numbers):012x}"
            other = next(others) | times | {"auditID": audit_id}
            yield _as_lease_renewal(other) if place < 3 else other


def _is_about_pod(record: Record) -> bool:
    about_kind = str((record.get("responseObject") or {}).get("involvedObject", {}).get("kind"))
    is_single = str(record["verb"]) != "deletecollection"
    return is_single and (str(record["objectRef"]["resource"]) == "pods" or about_kind == "Pod")


def _as_of_job(record: Record) -> Record:
    """The same write to another pod, which no Service selects."""
    text = json.dumps(record).replace('"ReplicaSet"', '"Job"').replace('"app": "', '"job": "')
    text = re.sub(r'(?<=["/])(\w+-\w{8,10}-\w{5})(?=["/.])', r"job-\1", text)
    copy: Record = json.loads(re.sub(r'-4(?=[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")', "-5", text))
    return copy


def _as_lease_renewal(record: Record) -> Record:
    target = {"resource": "leases", "namespace": "kube-node-lease", "name": "node-a"}
    return {key: value for key, value in record.items() if not key.endswith("Object")} | {
        "level": "Metadata",
        "verb": "update",
        "requestURI": "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/node-a",
        "objectRef": target | {"apiGroup": "coordination.k8s.io", "apiVersion": "v1"},
    }
