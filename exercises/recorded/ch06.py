"""Schemas: real declarations, as torchgen reads them."""

import torch
from torchgen.model import Argument, FunctionSchema, Return

NAMES = [
    *("neg.default", "add.Tensor", "add_.Tensor", "add.out", "split.Tensor", "cat.default"),
    *("max.dim", "sum.dim_IntList", "slice.Tensor", "max_pool2d.default", "gelu.default"),
    *("layer_norm.default", "clone.default", "mse_loss.default", "_foreach_add_.Scalar"),
    *("sort.values_stable", "index.Tensor", "_assert_async.default", "_nnpack_available.default"),
]


def typed(item: Argument | Return) -> list[object]:
    return [item.name or "", str(item.type), str(item.annotation or "")]


def parts(name: str) -> dict[str, object]:
    packet, overload = name.split(".")
    text = str(getattr(getattr(torch.ops.aten, packet), overload)._schema)
    schema = FunctionSchema.parse(text.removeprefix("aten::"))
    positional = schema.arguments.flat_positional
    return {
        "text": text,
        "arguments": [
            [*typed(argument), argument.default is not None, argument not in positional]
            for argument in schema.arguments.flat_all
        ],
        "returns": [typed(result) for result in schema.returns],
    }


def record() -> dict[str, object]:
    return {"schemas": [parts(name) for name in NAMES]}
