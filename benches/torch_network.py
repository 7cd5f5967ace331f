"""torch_network.py POOL THREADS BUSY_THREADS SECONDS network SIDE CHANNELS

Times the network of examples/pytorch.py with $MEASURE, which is c/measure.c as a shared library.
"""

import ctypes
import os
import sys

import torch
from pytorch import build_network


class Setting(ctypes.Structure):
    _fields_ = [
        ("pool", ctypes.c_void_p),
        ("busy_threads", ctypes.c_size_t),
        ("seconds", ctypes.c_double),
    ]


def main() -> None:
    pool, threads, busy_threads, seconds, _, side, channels = sys.argv[1:]
    torch.set_num_threads(max(1, int(threads)))
    network = build_network(int(side), int(channels))
    # Late enough for the pool to have learnt the network.
    output = [network() for _ in range(10)][-1]

    def infer(_context: object) -> None:
        network()

    library = ctypes.CDLL(os.environ["MEASURE"])
    library.expect_pool(pool.encode())
    library.measure(
        ctypes.byref(Setting(None, int(busy_threads), float(seconds))),
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(infer),
        None,
        ctypes.c_void_p(output.data_ptr()),
        ctypes.c_size_t(output.numel() * output.element_size()),
    )


if __name__ == "__main__":
    main()
