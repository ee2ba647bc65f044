"""Where torch runs."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

S = TypeVar("S")
T = TypeVar("T")


def best_device() -> torch.device:
    """CUDA when there is one. An empty CUDA_VISIBLE_DEVICES keeps deglut on the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "CPU"


def in_batches(work: Callable[[slice], T], count: int, size: int) -> list[T]:
    """Run `work` over `count` items in slices, halving their size whenever the GPU runs out of memory."""
    results: list[T] = []
    done = 0
    while done < count:
        try:
            results.append(work(slice(done, min(done + size, count))))
            done += size
        except torch.OutOfMemoryError:
            if size == 1:
                raise
            size //= 2
    return results


def on_all_cores(work: Callable[[S], T], items: Sequence[S]) -> list[T]:
    """One item to a core. Torch's own threads would wait for each other at every layer, and stall on a busy host."""
    cores = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(cores) as pool:
            return list(pool.map(work, items))
    finally:
        torch.set_num_threads(cores)
