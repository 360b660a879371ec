"""Making an extract of the production log, and asking it in place of the log."""

from harness import Bench, show
from logs import production_log


def run(bench: Bench) -> None:
    log, extract = production_log(bench), bench.folder / "extract.zst"
    direct = bench.check("check on the log", log)
    making = bench.time([bench.rollaudit, "extract", "--output-file", extract, log], statuses=(0,))
    show("extract", making, f"{extract.stat().st_size / log.stat().st_size:.2%} of the log's size")
    asking = bench.check("check on the extract", extract)
    print(f"  the extract answers in {asking.seconds / direct.seconds:.2f} of the log's time")
