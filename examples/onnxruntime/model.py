"""model.py custom|standard SIDE CHANNELS FILE

Writes twelve 1×1 convolutions, each followed by a Tanh. The convolutions are the custom operator on
NHWC images, or ONNX's Conv on NCHW.
"""

import sys

import numpy
import onnx
from onnx import helper, numpy_helper

LAYERS = 12


def build_model(is_custom: bool, side: int, channels: int) -> onnx.ModelProto:
    operator, domain = ("Convolution", "example") if is_custom else ("Conv", "")
    sizes = [1, side, side, channels] if is_custom else [1, channels, side, side]
    images = ["input", *(f"image{layer}" for layer in range(1, LAYERS)), "output"]
    random = numpy.random.default_rng(0)
    nodes, filters = [], []
    for layer in range(LAYERS):
        weights = random.normal(0, (2 / channels) ** 0.5, (channels, channels, 1, 1))
        filters.append(numpy_helper.from_array(weights.astype("float32"), f"filter{layer}"))
        inputs, sums = [images[layer], f"filter{layer}"], f"sums{layer}"
        shape = {} if is_custom else {"kernel_shape": [1, 1]}
        nodes.append(helper.make_node(operator, inputs, [sums], domain=domain, **shape))
        nodes.append(helper.make_node("Tanh", [sums], [images[layer + 1]]))
    first, last = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, sizes)
        for name in ("input", "output")
    )
    graph = helper.make_graph(nodes, "network", [first], [last], filters)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("example", 1)]
    return helper.make_model(graph, opset_imports=versions, ir_version=8)


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[1] not in ("custom", "standard"):
        sys.exit(__doc__)
    onnx.save(build_model(sys.argv[1] == "custom", int(sys.argv[2]), int(sys.argv[3])), sys.argv[4])
