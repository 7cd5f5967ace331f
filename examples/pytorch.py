"""XNNPACK's convolutions and PyTorch's tanh take turns on PyTorch's OpenMP team.

Nothing here knows of the pool:

    LD_PRELOAD=libpthreadpool.so PTHREADPOOL_HOST=openmp python3 pytorch.py
"""

import os
import sys
from collections.abc import Callable

import torch


def build_network(side: int, channels: int) -> Callable[[], torch.Tensor]:
    """Twelve 1×1 convolutions on XNNPACK, each followed by a tanh."""
    torch.manual_seed(0)
    first = torch.randn(1, channels, side, side).to(memory_format=torch.channels_last)
    prepacked = torch.ops.prepacked
    filters = [torch.randn(channels, channels, 1, 1) * (2 / channels) ** 0.5 for _ in range(12)]
    layers = [
        prepacked.conv2d_clamp_prepack(weights, None, [1, 1], [0, 0], [1, 1], 1)
        for weights in filters
    ]

    def run() -> torch.Tensor:
        image = first
        for layer in layers:
            image = torch.tanh(prepacked.conv2d_clamp_run(image, layer))
        return image

    return run


def main() -> bool:
    threads = max(2, len(os.sched_getaffinity(0)))
    torch.set_num_threads(threads)
    network = build_network(40, 64)
    parallel = network()
    torch.set_num_threads(1)
    matches: bool = torch.equal(parallel, network())
    verdict = "matches" if matches else "DIFFERS FROM"
    print(f"On {threads} threads, the output {verdict} the serial run's.")
    return matches


if __name__ == "__main__":
    sys.exit(not main())
