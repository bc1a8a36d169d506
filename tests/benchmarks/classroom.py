"""A class on one machine: ``python -m tests.benchmarks.classroom [STUDENTS]``.

Starts one kernel for each student, runs a lab's solutions in all of them at once, and reports their memory while all
are alive. The four labs are dealt out in turn. It gives up after 20 minutes, and always ends its kernels.
"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from jupyter_client import AsyncKernelManager

from workbench.resources import NOTEBOOKS

LABS = sorted(NOTEBOOKS.glob("labs/*.ipynb"))
MOST_STUDENTS, PATIENCE = 60, 20 * 60


async def attend(manager, lab, seed, folder):
    folder.mkdir()
    await manager.start_kernel(cwd=str(folder), stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    try:
        await client.wait_for_ready(PATIENCE)
        for cell in nbformat.read(lab, as_version=4).cells:
            if cell.cell_type == "code":
                code = cell.source.replace("my_seed = 1 ", f"my_seed = {seed} ")
                reply = (await client.execute_interactive(code, output_hook=lambda _: None))["content"]
                assert reply["status"] == "ok", (lab.name, seed, reply["evalue"])
    finally:
        client.stop_channels()


def report(managers):
    processes = [psutil.Process(manager.provisioner.pid) for manager in managers]
    memory = [process.memory_full_info() for process in processes]
    print("lab, students, largest resident MB, median private MB, median CPU seconds")
    for index, lab in enumerate(LABS[: len(managers)]):
        own = memory[index :: len(LABS)]
        seconds = statistics.median(sum(process.cpu_times()[:2]) for process in processes[index :: len(LABS)])
        resident, private = max(each.rss for each in own), statistics.median(each.uss for each in own)
        print(f"{lab.stem}, {len(own)}, {resident / 1e6:.0f}, {private / 1e6:.0f}, {seconds:.1f}")
    total = sum(getattr(each, "pss", each.rss) for each in memory)
    print(f"All together, with shared pages counted once where the system tells: {total / 1e9:.1f} GB")


async def main(students):
    managers, start = [AsyncKernelManager() for _ in range(students)], time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        try:
            async with asyncio.timeout(PATIENCE), asyncio.TaskGroup() as group:
                for seed, manager in enumerate(managers):
                    group.create_task(attend(manager, LABS[seed % len(LABS)], seed, Path(folder, str(seed))))
            print(f"{students} students finished in {time.perf_counter() - start:.0f} s on {psutil.cpu_count()} cores")
            report(managers)
        finally:
            await asyncio.gather(*(manager.shutdown_kernel(now=True) for manager in managers if manager.has_kernel))


if __name__ == "__main__":
    asyncio.run(main(min(int(sys.argv[1]) if sys.argv[1:] else 30, MOST_STUDENTS)))
