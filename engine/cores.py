"""How many cores this process may use, which in a container is fewer than the host has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CONTROL_GROUPS = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cores() -> int:
    """Return the number of cores that the process's affinity and CPU quotas leave it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """Yield the quota, in cores, of each Linux control group that holds this process."""
    groups = {Path()}
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(name.lstrip("/"))
                groups |= {group, *group.parents}
    for group in groups:
        version_2 = [CONTROL_GROUPS / group / "cpu.max"]
        version_1 = [
            CONTROL_GROUPS / "cpu" / group / f"cpu.cfs_{x}_us" for x in ("quota", "period")
        ]
        for files in (version_2, version_1):
            with suppress(OSError, ValueError):  # no such file, or the quota is "max"
                quota, period = map(int, " ".join(file.read_text() for file in files).split())
                if quota > 0:
                    yield quota / period
