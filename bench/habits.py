"""Long histories of one Deployment, in each of which one thing happens again and again."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from cluster import KEEPER, NAMESPACE, PERSON, REVISION, Object, Server, Shape, Workload

AUTOSCALER = "system:serviceaccount:kube-system:horizontal-pod-autoscaler"
SWEEPER = "system:serviceaccount:kube-system:namespace-controller"

# Does its thing once for each number. The dumps that it yields become files.
Habit = Callable[[Server, range], Iterator[list[Object]] | None]


def _one_pod(server: Server) -> Workload:
    return Workload(server, "web", Shape(pods=1))


def _lose_pod(web: Workload) -> None:
    web.stop_pod(PERSON, web.pods.pop())
    web.complete()
    web.server.wait(10)
    web.pods.append(web.start_pod())
    web.complete()


def scalings(server: Server, turns: range) -> None:
    """Long after each, the controller goes over the ceiling."""
    web = _one_pod(server)
    for turn in turns:
        web.deployment["spec"]["replicas"] = 1 + turn % 2
        server.write(AUTOSCALER, "update", web.deployment)
        server.wait(70)
        web.scale(web.current, 9)
        extra = web.start_pod()
        server.wait(10)
        web.scale(web.current, 1)
        web.stop_pod(KEEPER, extra)


def resets(server: Server, turns: range) -> None:
    """Only a status write shows each fall to one replica."""
    web = _one_pod(server)
    for _ in turns:
        web.deployment["spec"]["replicas"] = 3
        server.write(PERSON, "update", web.deployment)
        server.wait(10)
        web.deployment["spec"]["replicas"] = 1
        web.complete()


def outages(server: Server, turns: range) -> None:
    web = _one_pod(server)
    for _ in turns:
        _lose_pod(web)


def rollbacks(server: Server, turns: range) -> None:
    web = _one_pod(server)
    other = web.current
    web.release(2)
    for turn in turns:
        web.deployment["spec"]["template"] = web.template(1 + turn % 2)
        server.write(PERSON, "update", web.deployment)
        other, web.current = web.current, other
        for numbered in (web.current, web.deployment):
            numbered["metadata"]["annotations"] = {REVISION: str(turn + 3)}
        web.scale(web.current, 1)
        web.scale(other, 0)
        _lose_pod(web)


def services(server: Server, turns: range) -> None:
    """One Service is made anew, each time with another address."""
    web = _one_pod(server)
    for turn in turns:
        spec = {"selector": {"app": "web"}, "clusterIP": f"fd00::{turn:x}"}
        service = server.create(PERSON, "Service", {"name": "preview"}, spec=spec)
        _lose_pod(web)
        server.write(PERSON, "delete", service)


def teardowns(server: Server, turns: range) -> None:
    for _ in turns:
        namespace = server.create(PERSON, "Namespace", {"name": NAMESPACE})
        _lose_pod(_one_pod(server))
        server.write(PERSON, "delete", namespace)
        for stored in server.objects.values():
            if stored["kind"] not in ("Event", "Namespace"):
                stored["metadata"]["deletionGracePeriodSeconds"] = 0
                server.write(SWEEPER, "delete", stored)
        server.objects.clear()
        server.wait(20)


def dumps(server: Server, turns: range) -> Iterator[list[Object]]:
    web = _one_pod(server)
    for _ in turns:
        server.wait(24 * 60 * 60)
        _lose_pod(web)
        server.objects = {uid: o for uid, o in server.objects.items() if o["kind"] != "Event"}
        yield list(server.objects.values())


HABITS: tuple[Habit, ...] = (
    scalings,
    resets,
    outages,
    rollbacks,
    services,
    teardowns,
    dumps,
)


def write_habit(folder: Path, habit: Habit, times: int) -> None:
    """Fills `log` and `metadata` with the two logs. The habit's dumps go beside the second."""
    server = Server()
    (folder / "metadata").mkdir(parents=True)
    for number, items in enumerate(habit(server, range(times)) or ()):
        night = folder / "metadata" / str(number)
        night.mkdir()
        (night / "all.json").write_text(json.dumps({"kind": "List", "items": items}))
    (folder / "log").write_text("\n".join(server.full_log) + "\n")
    (folder / "metadata" / "log.json").write_text("\n".join(server.metadata_log) + "\n")
