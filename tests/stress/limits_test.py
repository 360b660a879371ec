"""Input past each limit, and odd input below them, with 2 GB of address space."""

import gzip
import io
import json
import random
import re
import tarfile

from sandbox import RECORDING, Sandbox

ADDRESS_SPACE = "ulimit -v 2000000"
JOBS = (1, 256)
POD = '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": '
YAML_POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
COMMANDS = ("check", "timeline -v", "history", "report --output-file -")


def repeated(character, count):
    return f"head -c {count} /dev/zero | tr '\\0' '{character}'"


def owned(kind, name, owner_kind, owner):
    reference = {"apiVersion": "apps/v1", "kind": owner_kind, "name": owner, "uid": owner}
    metadata = {
        "name": name,
        "namespace": "shop",
        "uid": name,
        "resourceVersion": "1",
        "creationTimestamp": "2026-01-01T00:00:00Z",
        "ownerReferences": [reference | {"controller": True}],
    }
    version = "v1" if kind == "Pod" else "apps/v1"
    return json.dumps({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": {}})


class Limits(Sandbox):
    def limited(self, command):
        return self.shell(f"{ADDRESS_SPACE}; {command}")

    def refuses(self, name, limit, script=None):
        for jobs in JOBS:
            with self.subTest(name, jobs=jobs):
                result = self.limited((script or f"{{}} {name}").format(f"rollaudit check -j {jobs}"))
                self.assertEqual(result.status, 2, result.err)
                self.assertRegex(result.err, f"{name}.*{limit}")

    def handles(self, name, commands=COMMANDS):
        """Returns the report of `check`."""
        for command in commands:
            with self.subTest(command):
                result = self.limited(f"rollaudit {command} {name}")
                self.assertIn(result.status, (0, 1), result.err)
        return json.loads(self.limited(f"rollaudit check -o json {name}").out)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def test_an_object_past_128_mib(self):
        filling = repeated("x", 135_000_000)
        self.prepare(f"""{{ printf '{POD}"'; {filling}; echo '"}}'; }} >object.json""")
        self.refuses("object.json", "128 MiB")
        self.prepare(f"rm object.json; {{ printf '{YAML_POD}spec: '; {filling}; }} >object.yaml")
        self.refuses("object.yaml", "128 MiB")

    def test_nesting_past_256(self):
        self.write("deep.json", POD + "[" * 1_000_000)
        self.write("flow.yaml", YAML_POD + "spec: " + "{a: " * 1_000_000)
        self.write("block.yaml", YAML_POD + "spec:\n" + "- " * 1_000_000)
        for name in ("deep.json", "flow.yaml", "block.yaml"):
            self.refuses(name, "256")

    def test_aliases_past_a_million_nodes(self):
        levels = (f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(30))
        self.write("bomb.yaml", YAML_POD + "l0: &l0 x\n" + "".join(levels))
        self.refuses("bomb.yaml", "1,000,000")

    def test_many_documents_near_the_limit_on_aliases(self):
        nodes = "l0: &l0 x\n" + "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 9}]\n" for n in range(6))
        text = f"s: &s {'x' * 10_000}\nt: &t [{'*s, ' * 100}]\nu: [{'*t, ' * 100}]\n"
        for aliases in (nodes, text):
            document = f"---\n{YAML_POD}{aliases}"
            self.write("two.yaml", document * 2)
            self.assertEqual(self.handles("two.yaml", ())["inputs"]["objects"], {"Pod": 1})
            self.write("many.yaml", document * 200)
            self.refuses("many.yaml", "256 MiB in all")

    def test_a_member_with_a_very_long_name(self):
        with tarfile.open(self.folder / "long.tar", "w") as archive:
            for name in ("chart/Chart.yaml", "a/" * 300_000 + "pod.yaml"):
                member = tarfile.TarInfo(name)
                member.size = len(YAML_POD)
                archive.addfile(member, io.BytesIO(YAML_POD.encode()))
        files = {finding["evidence"][0]["file"] for finding in self.handles("long.tar", ())["findings"]}
        self.assertTrue(f"long.tar!{'a/' * 1024}...{'a/' * 1020}pod.yaml" in files)

    def test_archives_past_4_deep(self):
        self.prepare("""cp $RECORDING/manifest.yaml 0.tar
            for depth in 1 2 3 4 5; do tar -cf $depth.tar $((depth - 1)).tar; done""")
        self.assertEqual(self.handles("4.tar", ())["inputs"]["objects"]["Deployment"], 1)
        self.refuses("5.tar", "limit of 4")

    def test_expansion_past_200_times(self):
        # Were these pods decoded up to the limit, they would not fit the memory.
        bomb = gzip.compress(f"{POD}{{}}}}\n".encode() * 150_000) * 200
        noise = gzip.compress(f'{POD}{{"x": "{random.Random(1).randbytes(2_000_000).hex()}"}}}}\n'.encode())
        for content in (bomb, noise + bomb):
            (self.folder / "bomb.gz").write_bytes(content)
            self.refuses("bomb.gz", "200 times")
            self.refuses("<stdin>", "200 times", "cat bomb.gz | {} -")

    def test_a_packed_pipe_that_is_longer_than_its_trial(self):
        text = random.Random(1).randbytes(12_000_000).hex()
        pods = [POD.replace('"a"', f'"{n}"') + f'{{"x": "{x}"}}}}\n' for n, x in enumerate(("0" * 9_000_000, text, ""))]
        (self.folder / "pods.gz").write_bytes(gzip.compress("".join(pods).encode(), 1))
        report = json.loads(self.limited("cat pods.gz | rollaudit check -o json -").out)
        self.assertEqual((report["inputs"]["objects"], report["inputs"]["problems"]), ({"Pod": 3}, []))

    def test_many_threads_fit_the_address_space(self):
        self.prepare("for n in $(seq 600); do cp $RECORDING/audit.jsonl.gz $n.gz; done")
        one, many = (self.limited(f"rollaudit check -j {jobs} .") for jobs in JOBS)
        self.assertIn("rollout-stalled", one.out)
        self.assertEqual(many, one)

    def test_loops_pipes_and_devices_in_a_folder(self):
        self.prepare("""mkdir in && cd in && cp $RECORDING/manifest.yaml . && mkfifo pipe
            ln -s . here && ln -s a b && ln -s b a && ln -s /dev/zero device""")
        inputs = self.handles("in", ["lint"])["inputs"]
        self.assertEqual((inputs["files"], inputs["problems"]), (1, []))

    def test_ownership_cycles(self):
        objects = [
            owned("Deployment", "web", "Pod", "web-1-a"),
            owned("ReplicaSet", "web-1", "Deployment", "web"),
            owned("Pod", "web-1-a", "ReplicaSet", "web-1"),
            owned("ReplicaSet", "self", "ReplicaSet", "self"),
            owned("Deployment", "api", "ReplicaSet", "api-1"),
            owned("ReplicaSet", "api-1", "Deployment", "api"),
            owned("Pod", "left", "Pod", "right"),
            owned("Pod", "right", "Pod", "left"),
        ]
        self.write("dump", "\n".join(objects))
        report = self.handles("dump", [*COMMANDS, "lint", "plan", "state --at 2026-01-01T00:00:00Z"])
        self.assertEqual(report["inputs"]["objects"], {"Deployment": 2, "Pod": 3, "ReplicaSet": 3})

    def test_the_most_replicas(self):
        manifest = (RECORDING / "manifest.yaml").read_text()
        most = re.sub(r"replicas: \d+", f"replicas: {2**31 - 1}", manifest)
        self.write("old.yaml", most)
        self.write("new.yaml", most.replace("web:", "next:"))
        for flags in ("-v", "-o markdown", "-o json"):
            result = self.limited(f"rollaudit plan {flags} --against old.yaml new.yaml")
            self.assertIn(result.status, (0, 1), result.err)
            self.assertIn(str(2**31 - 1), result.out.replace(",", ""))

    def test_the_years_1_and_9999(self):
        for name in ("audit.jsonl.gz", "dump.json.gz"):
            text = gzip.decompress((RECORDING / name).read_bytes()).decode()
            times = sorted(re.findall(r"\d{4}-\d\d-\d\dT[\d:]{8}", text))
            middle = times[len(times) // 2]
            for early, late in (("0001", "2026"), ("9999", "9999"), ("0001", "9999")):
                with self.subTest(name, early=early, late=late):
                    self.write("moved", moved(text, middle, early, late))
                    report = self.handles("moved", [*COMMANDS, "timeline --tz Asia/Tokyo"])
                    self.assertEqual(report["inputs"]["objects"]["Deployment"], 1)

    def test_keys_that_collide_in_common_hashes(self):
        # Under h * 33 + c the pairs Ez and FY are alike, and under h * 31 + c, Aa and BB.
        for pair in (("Ez", "FY"), ("Aa", "BB")):
            names = ["".join(pair[n >> bit & 1] for bit in range(16)) for n in range(2**16)]
            pods = (POD.replace('"a"', f'"{name}"') + "{}}" for name in names)
            labels = json.dumps(dict.fromkeys(names, "x"))
            self.write("dump", "\n".join(pods) + POD.replace('"a"', f'"a", "labels": {labels}') + "{}}")
            self.assertEqual(self.handles("dump", ())["inputs"]["objects"]["Pod"], len(names) + 1)


def moved(text, middle, early, late):
    """Gives the times before `middle` one year, and the rest another."""
    pattern = r"\d{4}(-\d\d-\d\dT[\d:]{8})"
    return re.sub(pattern, lambda time: (early if time[0] < middle else late) + time[1], text)
