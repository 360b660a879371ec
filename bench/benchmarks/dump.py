"""`check` on a dump of 10,000 Deployments with 15 pods each."""

import gzip
import json
import re
from pathlib import Path

from harness import Bench
from logs import RECORDINGS

RECORDING = "rolling-clean"
DEPLOYMENTS = 10_000
NAMESPACES = 100
PODS = 15


def recorded_text() -> str:
    """Its Deployment, with two ReplicaSets, a Service and PODS pods."""
    items = json.loads(gzip.decompress((RECORDINGS / RECORDING / "dump.json.gz").read_bytes()))
    pod = next(item for item in items["items"] if item["kind"] == "Pod")
    objects = [item for item in items["items"] if item["kind"] != "Pod"]
    for number in range(PODS):
        name, uid = (pod["metadata"][key][:-2] + f"{number:02}" for key in ("name", "uid"))
        objects.append(pod | {"metadata": pod["metadata"] | {"name": name, "uid": uid}})
    text = ",\n".join(map(json.dumps, objects))
    return re.sub(r'(?<=[rR]eplicas": )5\b', str(PODS), text)


def write_dump(path: Path, deployments: int) -> None:
    pattern = re.sub(r'"[0-9a-f]{8}(?=-[0-9a-f]{4}-4)', '"\1', recorded_text())
    with path.open("w") as file:
        file.write('{"apiVersion": "v1", "kind": "List", "items": [\n')
        for number in range(deployments):
            text = pattern.replace("\1", f"{number:08x}").replace("web", f"app{number}")
            file.write(",\n" * (number > 0) + text.replace(RECORDING, f"team-{number % NAMESPACES}"))
        file.write("]}\n")


def run(bench: Bench) -> None:
    deployments = bench.scaled(DEPLOYMENTS)
    timing = bench.check("check", bench.input("dump.json", write_dump, deployments))
    print(f"  {1000 * timing.peak_megabytes / (deployments * PODS):.1f} kB for each pod")
