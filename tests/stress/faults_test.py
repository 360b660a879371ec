"""Fails each allocation and each call on a file in turn: once, and from there on.

A run may overcome the fault and give the clean result, name a problem, or stop with exit 2 and the
cause. Whatever it does, each file is afterwards as it was before or as a clean run leaves it.
"""

import itertools
import re
import shutil
import signal

from sandbox import BUILD, Sandbox

NOT_REACHED = 99
CAUSES = "(?i)out of memory|cannot allocate memory|input/output error|no space left"

# strace injects these, since a preloaded library does not see the calls that stdio makes.
SYSTEM_CALLS = {
    "EIO": ("openat", "read", "pread64", "getdents64", "close", "fsync"),
    "ENOSPC": ("write", "rename", "renameat", "renameat2", "mkdir", "mkdirat"),
}

CONFIGURATION = """version: 1
rules:
  single-replica: error
suppressions:
  - {rule: pdb-missing, reason: drained by hand}
"""


class Faults(Sandbox):
    # libarchive does not check all of its allocations, and uses the null pointer.
    is_crash_allowed = False

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def restore(self, files):
        for path in files.keys() | self.before.keys():
            if path not in self.before:
                path.unlink()
            elif files.get(path) != self.before[path]:
                path.write_bytes(self.before[path])

    def attempt(self, words, **variables):
        result = self.run_words(words, **variables)
        files = self.files()
        self.restore(files)
        return result, files

    def judge(self, fault, result, files, can_speak=True):
        with self.subTest(fault):
            if self.is_crash_allowed and "allocation" in fault and result.status == -signal.SIGSEGV:
                self.assertEqual((result.out, files), ("", self.before))
                return
            self.assertIn(result.status, (0, 1, 2), result.err)
            if result.status != 2 and (result.status, result.out, files) == self.clean:
                return
            if can_speak:
                self.assertRegex(result.err, CAUSES, "the result differs, and no cause is given")
            else:
                self.assertEqual(result.status, 2)
            self.assertLessEqual(files.keys(), self.before.keys() | self.clean[2].keys())
            if result.status == 2:
                for path in files.keys() | self.before.keys():
                    sound = self.before.get(path), self.clean[2].get(path)
                    self.assertTrue(files.get(path) in sound, f"{path.name} is damaged")

    def fail_allocations(self, words):
        preload = str(BUILD / "tests" / "failing_allocator.so")
        for number in itertools.count(1):
            for order in (f"{number}", f"{number}+"):
                result, files = self.attempt(words, LD_PRELOAD=preload, FAIL_ALLOCATION=order)
                if result.status == NOT_REACHED:
                    self.assertGreater(number, 50, "the allocator is not in use")
                    return
                self.judge(f"allocation {order}", result, files)
                if result.err == "rollaudit: out of memory\n":
                    break  # It stopped there, so a lasting failure would go the same way.

    def calls_of(self, words):
        """The name of each system call, and how many of them are the loader's."""
        trace = self.attempt(["strace", *words])[0].err
        names = re.findall(r"(?m)^(\w+)\(", trace)
        self.assertIn("rt_sigaction", names, trace)
        return names, names.index("rt_sigaction")

    def fail_system_calls(self, words):
        names, start = self.calls_of(words)
        for place, name in list(enumerate(names))[start:]:
            number = names[: place + 1].count(name)
            for error in (error for error, calls in SYSTEM_CALLS.items() if name in calls):
                for when in (f"{number}", f"{number}+"):
                    order = f"inject={name}:error={error}:when={when}"
                    tracer = ["strace", "-o", "/dev/null", "-e", f"trace={name}", "-e", order]
                    can_speak = name != "write" or "+" not in when
                    self.judge(order, *self.attempt([*tracer, *words]), can_speak)

    def survives(self, command):
        words = ["rollaudit", *command.split(), "-j", "1"]
        self.before = self.files()
        result, files = self.attempt(words)
        self.assertLess(result.status, 2, result.err)
        self.clean = result.status, result.out, files
        self.assertTrue(shutil.which("strace"), "strace is missing; ./bootstrap installs it")
        self.fail_system_calls(words)
        self.fail_allocations(words)

    def test_check_on_a_gzipped_log(self):
        self.prepare("cp $RECORDING/audit.jsonl.gz .")
        self.survives("check audit.jsonl.gz")

    def test_check_on_archives(self):
        self.prepare("""mkdir in
            gzip -dc $RECORDING/dump.json.gz >dümp && tar -cJf in/a.tar.xz dümp
            gzip -dc $RECORDING/events.json.gz | zstd >events && zip -q in/b.zip events""")
        self.is_crash_allowed = True
        self.survives("check -o json in")

    def test_lint_with_a_configuration_and_baselines(self):
        (self.folder / ".rollaudit.yaml").write_text(CONFIGURATION)
        self.prepare("""mkdir in && cp $RECORDING/manifest.yaml in
            echo 'patches: [{path: patch.yaml}]' >in/kustomization.yaml
            echo '{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}}' >in/patch.yaml
            rollaudit lint --no-render --write-baseline known.json in && echo old >new.json""")
        self.survives(
            "lint --no-render -o gitlab --baseline known.json --write-baseline new.json in"
        )

    def test_report_to_a_file(self):
        self.prepare("cp $RECORDING/dump.json.gz . && echo old >review.html")
        self.survives("report --tz Europe/Berlin --output-file review.html dump.json.gz")

    def test_batch_with_stored_results(self):
        self.prepare("""mkdir in && cp $RECORDING/manifest.yaml in/2026-03-01.yaml
            rollaudit batch --fail-on never --results kept in
            cp $RECORDING/manifest.yaml in/2026-03-02.yaml""")
        self.survives("batch -o csv --results kept in")
