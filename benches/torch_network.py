"""torch_network.py POOL THREADS free SECONDS network SIDE CHANNELS

Times the network of examples/pytorch.py with $MEASURE, which is c/measure.c as a shared library.
"""

import ctypes
import os
import sys

import torch
from pytorch import build_network


def main() -> None:
    pool, threads, _, seconds, _, side, channels = sys.argv[1:]
    torch.set_num_threads(max(1, int(threads)))
    network = build_network(int(side), int(channels))
    # Late enough for the pool to have learnt the network.
    output = [network() for _ in range(10)][-1]

    def infer(_context: object) -> None:
        network()

    library = ctypes.CDLL(os.environ["MEASURE"])
    library.expect_pool(pool.encode())
    library.measure_without_pool(
        ctypes.c_double(float(seconds)),
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(infer),
        ctypes.c_void_p(output.data_ptr()),
        ctypes.c_size_t(output.numel() * output.element_size()),
    )


if __name__ == "__main__":
    main()
