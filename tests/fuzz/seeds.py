#!/usr/bin/python3
"""Writes each fuzz target's starting inputs, made from the fixtures.

usage: seeds.py ROLLAUDIT FOLDER
"""

import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import yaml

ROLLAUDIT, CORPUS = sys.argv[1:]
RECORDINGS = Path("fixtures/recordings")
BULK = {
    "managedFields", "annotations", "sourceIPs", "groups", "extra", "userAgent", "volumes", "volumeMounts",
    "tolerations", "terminationMessagePath", "terminationMessagePolicy", "imagePullPolicy", "dnsPolicy",
    "schedulerName", "securityContext", "resources", "allocatedResources", "imageID", "containerID",
    "hostIPs", "podIPs", "lastProbeTime",
}  # fmt: skip
SEED_RECORDS = 40


def slim(value, key=""):
    """Drops what no rule reads, so that changes land on what matters."""
    if isinstance(value, list):
        return [slim(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {"annotations"} if key == "metadata" else set()
    return {k: slim(v, k) for k, v in value.items() if k not in BULK - kept}


def lines(records):
    return "".join(
        json.dumps(record, separators=(",", ":")) + "\n" for record in records
    ).encode()


def without(records, *keys):
    return [{k: v for k, v in record.items() if k not in keys} for record in records]


def unpack(path):
    return gzip.decompress(path.read_bytes())


def read(folder):
    log = [
        slim(json.loads(line))
        for line in unpack(folder / "audit.jsonl.gz").splitlines()
    ]
    writes = [
        r
        for r in log
        if r["verb"] not in ("get", "list", "watch") and r["level"] != "Metadata"
    ]
    saved = [
        slim(json.loads(unpack(folder / name)))["items"]
        for name in ("dump.json.gz", "events.json.gz")
    ]
    objects, events = saved
    return [r for r in writes if r["objectRef"]["resource"] != "events"], objects + events[-24:]


def audit_seeds():
    for folder in sorted(RECORDINGS.iterdir()):
        writes, saved = read(folder)
        yield lines(saved)
        yield lines(without(writes[:SEED_RECORDS], "requestObject"))
        yield lines(without(writes[-SEED_RECORDS:], "requestObject"))
        yield lines(without(writes[-SEED_RECORDS:], "responseObject") + saved)
        yield lines(without(writes[: 2 * SEED_RECORDS], "requestObject", "responseObject") + saved)


def extract_seeds():
    """Unpacked, since a checksum would refuse every change."""
    for folder in ("no-probe-outage", "node-lost"):
        packed = subprocess.check_output([ROLLAUDIT, "extract", "--output-file", "-", RECORDINGS / folder])
        parts = [json.loads(line) for line in subprocess.check_output(["zstd", "-d"], input=packed).splitlines()]
        for step in (7, 11, 13):
            kept = [slim(part) for i, part in enumerate(parts) if "record" not in part or i % step == 0]
            yield lines(kept[:-1] + [{"end": {"lines": len(kept)}}])


def as_lines(manifests):
    return lines(filter(None, yaml.safe_load_all(manifests)))


def manifest_seeds():
    for rule in Path("docs/rules.md").read_text().split("\n### "):
        examples = [as_lines(text) for text in re.findall(r"(?s)```yaml\n(.*?)```", rule)]
        running = examples.pop(0) + b"\n" if "With this running" in rule else b""
        yield from (running + example for example in examples)
    for folder in sorted(RECORDINGS.iterdir()):
        objects = [item for item in read(folder)[1] if item["kind"] != "Event"]
        yield lines(objects) + b"\n" + as_lines((folder / "manifest.yaml").read_text())
    yield from (as_lines(path.read_text()) for path in Path("docs/examples").glob("*.yaml"))


def result_seeds():
    for folder in sorted(RECORDINGS.iterdir()):
        with tempfile.TemporaryDirectory() as results:
            command = [ROLLAUDIT, "batch", "--no-config", "--fail-on", "never", "--results", results]
            subprocess.run([*command, *folder.glob("*.gz")], check=True, capture_output=True)
            yield lines(json.loads(path.read_text())["result"] for path in sorted(Path(results).iterdir()))


def archives(content):
    packed, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        member = tarfile.TarInfo("cluster-resources/pods/shop.json")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("audit.log", content)
    return [packed.getvalue()[:6144], zipped.getvalue(), gzip.compress(content)]


def framing_seeds():
    folder = RECORDINGS / "bad-image"
    writes, saved = read(folder)
    record, text = writes[0], json.dumps(writes[0])
    wrapped = [
        {"kind": "EventList", "apiVersion": "audit.k8s.io/v1", "items": [record]},
        {"events": [{"logStreamName": "kube-apiserver-audit-0", "message": text}]},
        {"messageType": "DATA_MESSAGE", "logGroup": "/aws/eks/shop/cluster", "logEvents": [{"message": text}]},
        {"results": [[{"field": "@message", "value": text}]]},
        {"records": [{"category": "kube-audit", "resourceId": "/MANAGEDCLUSTERS/A", "properties": {"log": text}}]},
        {"tables": [{"columns": [{"name": "AuditId"}, {"name": "Verb"}], "rows": [["1", "create"]]}]},
        {"protoPayload": {"serviceName": "k8s.io", "methodName": "io.k8s.apps.v1.deployments.create",
                          "resourceName": "apps/v1/namespaces/a/deployments/b", "request": record["requestObject"]},
         "operation": {"id": "1"}, "timestamp": record["stageTimestamp"]},
        {"hits": {"hits": [{"_source": {"log": text}}]}},
        {"type": "ADDED", "object": saved[0]},
        {"verb": "ADDED", "event": saved[-1]},
        {"kind": "List", "items": saved[:2]},
    ]  # fmt: skip
    yield from (
        json.dumps(value, indent=indent).encode()
        for value in wrapped
        for indent in (None, 1)
    )
    yield f"2026-01-01T00:00:00Z stdout P {text[:99]}\n2026-01-01T00:00:00Z stdout F {text[99:]}\nnode-a {text}\n".encode()
    yield from archives(lines([record]))
    yield (folder / "manifest.yaml").read_text().encode("utf-16")
    yield b"# Source: web/templates/a.yaml\nkind: List\napiVersion: v1\nitems:\n- {kind: Pod, apiVersion: v1}\n"
    yield b"NAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          1m\n"


def patch_seeds():
    for folder in sorted(RECORDINGS.iterdir()):
        for write in read(folder)[0]:
            if (
                write["verb"] == "patch"
                and write["objectRef"]["resource"] == "deployments"
            ):
                yield lines([write["responseObject"], write["requestObject"]])
    yield b'{"a":[1,{"b":2}]}\n[{"op":"copy","from":"/a","path":"/a/-"},{"op":"test","path":"/a/0","value":1}]'
    yield b'{"spec":{"strategy":{"a":1}}}\n{"spec":{"strategy":{"$retainKeys":["type"],"$patch":"replace"}}}'


SEEDS = {
    "audit": audit_seeds,
    "extract": extract_seeds,
    "framing": framing_seeds,
    "manifests": manifest_seeds,
    "patch": patch_seeds,
    "results": result_seeds,
    "scanner": lambda: [
        lines(read(RECORDINGS / "bad-image")[0][:1]),
        b'[-1.5e3,"\\ud83d\\ude00\xc3\xa9",null,{}]',
    ],
    "yaml": lambda: [
        (RECORDINGS / "bad-image/manifest.yaml").read_bytes(),
        b"a: &x {b: 0x1F, c: [yes, 010, 1_0, ~, .5]}\nd: {<<: *x, b: !!str 1}\n---\n- |\n  text\n",
    ],
    "selector": lambda: [
        b'a=b,c in (d,e),!f\n{"matchExpressions":[{"key":"a","operator":"NotIn","values":["b"]}]}\n{"a":"b"}'
    ],
    "hosts": lambda: [b"DB_HOST\ndb.shop.svc.cluster.local", b"URL\npostgres://user:word@db:5432/shop,--addr=cache"],
    "message": lambda: [
        b"FailedCreate\nError creating: exceeded quota: team, requested: pods=1",
        b"Failed\nError: couldn't find key URL in Secret shop/login",
    ],
    "masks": lambda: [
        b'pods "a-1" is invalid: Invalid value: map[a:b] T{A:"b"} x=y,z=1 --k v -pa http://u:p@h:80/x',
        b'spec.containers[a].args\n["--a=1","-p","b",{"name":"c","value":"d"}]',
    ],
    "values": lambda: [
        b"2026-12-25T00:18:00.5+01:00",
        b"00:18",
        b"2026-12-25 00:18 UTC",
        b"1h15m",
        b"1.5Gi",
        b"2e3",
    ],
    "render": lambda: [
        b"resources: [., a.yaml, 'git@a.invalid:b']\ntransformers: [kustomization.yaml]\n",
        b"helmCharts: [{name: a, repo: b, version: '1'}]\nsecretGenerator: [{files: [a=b]}]\n",
        b"dependencies: [{name: a, repository: 'file://.'}]\n",
        b'{"$schema": "http://json-schema.org/schema#", "items": {"$ref": "#/a"}}',
        b"a: ${A}\n---\nb: ${B:=c} $${A}\n",
    ],
    "config": lambda: [
        path.read_bytes() for path in Path("fixtures/stored").rglob("*rollaudit.yaml")
    ],
}


def main():
    for target, seeds in SEEDS.items():
        folder = Path(CORPUS, target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds()):
            (folder / f"seed-{number}").write_bytes(seed)


main()
