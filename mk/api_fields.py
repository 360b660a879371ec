"""Writes the table of Kubernetes' fields from an API server's OpenAPI v2 document.

usage: api_fields.py OPENAPI.json OUTPUT.def

It takes names, types, legal values, required fields and list keys, and no description.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

# The kinds that are validated. Every type that they reach follows.
ROOTS = [
    *(f"apps.v1.{kind}" for kind in ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")),
    *(f"core.v1.{kind}" for kind in ("Pod", "ReplicationController", "Service")),
    "autoscaling.v2.HorizontalPodAutoscaler",
    "autoscaling.v1.HorizontalPodAutoscaler",
    "batch.v1.CronJob",
    "batch.v1.Job",
    "policy.v1.PodDisruptionBudget",
]
SCALARS = {"IntOrString", "Quantity"}

# What no manifest's author writes, and so is not looked into.
OPAQUE = {"EphemeralContainer", "ManagedFieldsEntry", "OwnerReference", "Time"}


class Table:
    def __init__(self, definitions: dict[str, Schema]) -> None:
        self.definitions = definitions
        self.types: dict[str, list[str]] = {}

    def add(self, reference: str) -> str:
        """Adds a definition and all that it reaches, and returns its name in the table."""
        name = reference.rpartition(".")[2]
        if name in SCALARS:
            return name
        if name in OPAQUE or name.endswith("Status"):
            return "any"
        if ".autoscaling.v1." in reference and name != "CrossVersionObjectReference":
            name += "V1"
        if name not in self.types:
            self.types[name] = []
            self.types[name] = list(self.rows(name, self.definitions[reference]))
        return name

    def rows(self, name: str, definition: Schema) -> Iterator[str]:
        fields = sorted(definition["properties"])
        yield f"TYPE({name}, {fields[0]}, {fields[-1]})"
        for field in fields:
            schema = definition["properties"][field]
            shape, value = "ONE", schema
            if "items" in schema:
                shape, value = "LIST", schema["items"]
            elif "additionalProperties" in schema:
                shape, value = "MAP", schema["additionalProperties"]
            need = "REQUIRED" if field in definition.get("required", []) else "OPTIONAL"
            legal = " ".join(word for word in value.get("enum", []) if word)
            keys = " ".join(schema.get("x-kubernetes-list-map-keys", []))
            yield f'FIELD({name}, {field}, {shape}, {self.type_of(value)}, {need}, "{legal}", "{keys}")'

    def type_of(self, schema: Schema) -> str:
        if "$ref" in schema:
            return self.add(schema["$ref"].removeprefix("#/definitions/"))
        return str(schema["format"] if schema["type"] == "integer" else schema["type"])


def table_text(document: Schema) -> str:
    table = Table(document["definitions"])
    for root in ROOTS:
        table.add(f"io.k8s.api.{root}")
    rows = [row for name in sorted(table.types) for row in table.types[name]]
    if not any('"Always IfNotPresent Never"' in row for row in rows):
        raise ValueError("it lists no legal values; take it from a running API server")
    head = (
        f"/* Written by `make api-fields` from the OpenAPI document of Kubernetes {document['info']['version']}.\n"
        " * Do not edit. schema.h explains the columns. */"
    )
    return "\n".join([head, *rows]) + "\n"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    source, output = sys.argv[1:]
    try:
        text = table_text(json.loads(Path(source).read_bytes()))
    except KeyError as error:
        sys.exit(f"{source}: it lacks {error}; write it with: kubectl get --raw /openapi/v2")
    except (OSError, ValueError) as error:
        sys.exit(f"{source}: {error}")
    Path(output).write_text(text)


if __name__ == "__main__":
    main()
