"""A made-up cluster of any shape, and the evidence that it leaves.

Each Deployment has a Service and a budget, and rolls one pod at a time. So that the rules have
work, every third revision first fails to pull its image, and a person deletes a pod of each.
"""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

Object = dict[str, Any]

NAMESPACE = "shop"
START = datetime(2026, 3, 1, tzinfo=UTC)
PERSON, KUBELET = "admin@example.com", "system:node:node-a"
ROLLER = "system:serviceaccount:kube-system:deployment-controller"
KEEPER = "system:serviceaccount:kube-system:replicaset-controller"
GROUPS = {"Deployment": "apps", "ReplicaSet": "apps", "PodDisruptionBudget": "policy"}
REVISION = "deployment.kubernetes.io/revision"


@dataclass(frozen=True)
class Shape:
    deployments: int = 1
    revisions: int = 3
    pods: int = 2
    do_budgets_overlap: bool = False


@dataclass
class Server:
    """Stores objects, and logs each write both with its body and without."""

    writes: int = 0
    objects: dict[str, Object] = field(default_factory=dict)
    full_log: list[str] = field(default_factory=list)
    metadata_log: list[str] = field(default_factory=list)

    def now(self, precision: str = "seconds") -> str:
        time = START + timedelta(milliseconds=250 * self.writes)
        return time.isoformat(timespec=precision).replace("+00:00", "Z")

    def wait(self, seconds: int) -> None:
        self.writes += 4 * seconds

    def create(self, user: str, kind: str, metadata: Object, **members: object) -> Object:
        uid = f"00000000-0000-4000-8000-{self.writes:012x}"
        metadata = metadata | {"namespace": NAMESPACE, "uid": uid, "creationTimestamp": self.now()}
        version = f"{GROUPS[kind]}/v1" if kind in GROUPS else "v1"
        self.objects[uid] = {"apiVersion": version, "kind": kind, "metadata": metadata, **members}
        self.write(user, "create", self.objects[uid])
        return self.objects[uid]

    def write(self, user: str, verb: str, stored: Object, subresource: str = "") -> None:
        kind, metadata = stored["kind"], stored["metadata"]
        metadata["resourceVersion"] = str(self.writes + 1)
        target = {"resource": kind.lower() + "s", "namespace": NAMESPACE, "name": metadata["name"]}
        target |= {"apiGroup": GROUPS.get(kind, ""), "apiVersion": "v1", "subresource": subresource}
        record = {
            "kind": "Event",
            "apiVersion": "audit.k8s.io/v1",
            "level": "Metadata",
            "auditID": f"11111111-0000-4000-8000-{self.writes:012x}",
            "stage": "ResponseComplete",
            "verb": verb,
            "user": {"username": user},
            "objectRef": target,
            "responseStatus": {"code": 201 if verb == "create" else 200},
            "requestReceivedTimestamp": self.now("microseconds"),
            "stageTimestamp": self.now("microseconds"),
        }
        self.metadata_log.append(json.dumps(record))
        body = {"level": "RequestResponse", "responseObject": stored}
        self.full_log.append(json.dumps(record | body))
        self.writes += 1

    def announce(self, user: str, about: Object, reason: str, message: str) -> None:
        subject = {key: about["metadata"][key] for key in ("name", "namespace", "uid")}
        self.create(
            user,
            "Event",
            {"name": f"{subject['name']}.{self.writes:x}"},
            involvedObject=subject | {"kind": about["kind"], "apiVersion": about["apiVersion"]},
            reason=reason,
            message=message,
            type="Warning" if reason == "Failed" else "Normal",
            count=1,
            firstTimestamp=self.now(),
            lastTimestamp=self.now(),
        )


def _child_of(owner: Object, name: str, labels: Object) -> Object:
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {"controller": True}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    return {"name": name, "labels": labels, "ownerReferences": [reference]}


def _suffix(number: int, length: int) -> str:
    letters = "bcdfghjklmnpqrstvwxz"
    return "".join(letters[number // len(letters) ** i % len(letters)] for i in range(length))


class Workload:
    def __init__(self, server: Server, name: str, shape: Shape) -> None:
        self.server, self.name, self.replicas = server, name, shape.pods
        self.labels = {"app": name, "tier": "web"}
        self.pods: list[Object] = []
        own = {"app": name}
        guarded = {"matchLabels": {"tier": "web"} if shape.do_budgets_overlap else own}
        spec: Object = {"selector": own, "ports": [{"port": 80}]}
        server.create(PERSON, "Service", {"name": name}, spec=spec)
        spec = {"selector": guarded, "maxUnavailable": 1}
        server.create(PERSON, "PodDisruptionBudget", {"name": name}, spec=spec)
        spec = {"replicas": shape.pods, "selector": {"matchLabels": own}}
        spec |= {"template": self.template(1), "revisionHistoryLimit": shape.revisions}
        spec["strategy"] = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
        self.deployment = server.create(PERSON, "Deployment", {"name": name}, spec=spec)
        self.current = self.begin(1)
        self.scale(self.current, shape.pods)
        self.pods = [self.start_pod() for _ in range(shape.pods)]
        self.complete()

    def release(self, revision: int) -> None:
        self.deployment["spec"]["template"] = self.template(revision)
        self.server.write(PERSON, "update", self.deployment)
        old, self.current = self.current, self.begin(revision)
        for place, pod in enumerate(self.pods):
            self.scale(self.current, place + 1)
            self.pods[place] = self.start_pod(does_pull_fail=revision % 3 == 0)
            self.scale(old, self.replicas - place - 1)
            message = f"Deleted pod: {pod['metadata']['name']}"
            self.stop_pod(KEEPER, pod)
            self.server.announce(KEEPER, old, "SuccessfulDelete", message)
        self.complete()
        for place in range(0, self.replicas, 10):
            self.stop_pod(PERSON, self.pods[place])
            self.pods[place] = self.start_pod()

    def template(self, revision: int, **labels: str) -> Object:
        container = {"name": "app", "image": f"web:{revision}"}
        return {"metadata": {"labels": self.labels | labels}, "spec": {"containers": [container]}}

    def begin(self, revision: int) -> Object:
        hashed = {"pod-template-hash": _suffix(revision, 10)}
        template = self.template(revision, **hashed)
        labels = template["metadata"]["labels"]
        metadata = _child_of(self.deployment, f"{self.name}-{_suffix(revision, 10)}", labels)
        metadata["annotations"] = {REVISION: str(revision)}
        spec = {"replicas": 0, "selector": {"matchLabels": labels}, "template": template}
        created = self.server.create(ROLLER, "ReplicaSet", metadata, spec=spec)
        self.deployment["metadata"]["annotations"] = metadata["annotations"]
        self.report("ReplicaSetUpdated")
        return created

    def report(self, reason: str) -> None:
        condition = {"type": "Progressing", "status": "True", "reason": reason}
        condition |= dict.fromkeys(("lastUpdateTime", "lastTransitionTime"), self.server.now())
        counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
        status: Object = dict.fromkeys(counts, len(self.pods))
        self.deployment["status"] = status | {"conditions": [condition]}
        self.server.write(ROLLER, "update", self.deployment, "status")

    def complete(self) -> None:
        self.report("NewReplicaSetAvailable")

    def scale(self, replica_set: Object, replicas: int) -> None:
        before, name = replica_set["spec"]["replicas"], replica_set["metadata"]["name"]
        replica_set["spec"]["replicas"] = replicas
        replica_set["status"] = {"replicas": replicas}
        self.server.write(ROLLER, "update", replica_set)
        way = "up" if replicas > before else "down"
        message = f"Scaled {way} replica set {name} from {before} to {replicas}"
        self.server.announce(ROLLER, self.deployment, "ScalingReplicaSet", message)

    def start_pod(self, does_pull_fail: bool = False) -> Object:
        server, template = self.server, self.current["spec"]["template"]
        name = f"{self.current['metadata']['name']}-{_suffix(server.writes, 5)}"
        metadata = _child_of(self.current, name, template["metadata"]["labels"])
        spec = template["spec"] | {"nodeName": "node-a"}
        pod = server.create(KEEPER, "Pod", metadata, spec=spec, status={"phase": "Pending"})
        server.announce(KEEPER, self.current, "SuccessfulCreate", f"Created pod: {name}")
        if does_pull_fail:
            self.set_state(pod, {"waiting": {"reason": "ErrImagePull"}})
            server.announce(KUBELET, pod, "Failed", "Error: ErrImagePull")
        self.set_state(pod, {"running": {"startedAt": server.now()}})
        server.announce(KUBELET, pod, "Started", "Started container app")
        return pod

    def set_state(self, pod: Object, state: Object) -> None:
        is_ready = "running" in state
        ready = {"type": "Ready", "status": str(is_ready), "lastTransitionTime": self.server.now()}
        pod["status"] = {
            "phase": "Running" if is_ready else "Pending",
            "conditions": [ready],
            "containerStatuses": [{"name": "app", "ready": is_ready, "state": state}],
        }
        self.server.write(KUBELET, "patch", pod, "status")

    def stop_pod(self, user: str, pod: Object) -> None:
        pod["metadata"] |= {"deletionTimestamp": self.server.now(), "deletionGracePeriodSeconds": 1}
        self.server.write(user, "delete", pod)
        self.server.announce(KUBELET, pod, "Killing", "Stopping container app")
        pod["metadata"]["deletionGracePeriodSeconds"] = 0
        self.server.write(KUBELET, "delete", pod)
        del self.server.objects[pod["metadata"]["uid"]]


def _write_lines(folder: Path, lines: list[str], files: int) -> None:
    folder.mkdir(parents=True)
    for part in range(files):
        own = lines[len(lines) * part // files : len(lines) * (part + 1) // files]
        (folder / f"{part}.json").write_text("\n".join(own) + "\n")


def write_evidence(folder: Path, shape: Shape, files: int) -> None:
    """Fills `log`, `metadata` and `dump`, each with so many files. The dump has the events."""
    server = Server()
    workloads = [Workload(server, f"web-{number}", shape) for number in range(shape.deployments)]
    for revision in range(2, shape.revisions + 1):
        for workload in workloads:
            workload.release(revision)
    _write_lines(folder / "log", server.full_log, files)
    _write_lines(folder / "metadata", server.metadata_log, files)
    _write_lines(folder / "dump", [json.dumps(item) for item in server.objects.values()], files)
