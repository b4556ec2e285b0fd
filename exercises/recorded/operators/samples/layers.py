"""Samples for `nn.functional`."""

from ..inputs import index, t
from .call import Call

X = t(2, 3)
IMAGE = t(1, 2, 3, 4)
SIGNAL = t(1, 2, 5)
CLASSES = index([2, 0])
CHOSEN = index([[[[3], [3]], [[0], [4]]]])
QKV = (t(1, 2, 2), t(1, 3, 2), t(1, 3, 2))
POOL_2D = [
    Call(IMAGE, [2, 2]),
    Call(IMAGE, [2, 3], stride=[1, 2], padding=[1, 1]),
    Call(IMAGE, [2, 3], stride=[2, 2], ceil_mode=True),
    Call(IMAGE, [2], stride=[2], padding=[1], ceil_mode=True),
    Call(IMAGE, [2, 2], stride=[1, 1], dilation=[2, 1]),
    Call(IMAGE, [2, 2], padding=[1, 1], count_include_pad=False),
    Call(IMAGE, [2, 2], divisor_override=3),
    *(Call(x, [2, 2]) for x in (t(2, 2, 3), t(0, 1, 2, 2), t(1, 0, 2, 2), X)),
    *(Call(IMAGE, kernel) for kernel in ([1, 1], [4, 4], [0, 1], [1, 1, 1])),
    Call(IMAGE, [2, 2], padding=[2, 2]),
    Call(IMAGE, [2, 2], stride=[0, 1]),
    Call(t(1, 1, 4, 5), [3], stride=[2], padding=[1], ceil_mode=True),
    Call(t(1, 1, 4, 5), [3], stride=[2], padding=[1], ceil_mode=True, count_include_pad=False),
    Call(t(1, 1, 1, 7, pool="ties"), [2], stride=[3], ceil_mode=True),
    Call(t(2, 3, 1, 1).channels_last(), [1]),
]
CLASSIFICATIONS = [
    Call(X, CLASSES),
    *(Call(X, index(classes)) for classes in ([-100, 1], [-100, -100], [3, 0], [-1, 0], [0])),
    Call(X, CLASSES, ignore_index=2),
    Call(X, CLASSES, weight=t(3, pool="positive")),
    Call(X, CLASSES, label_smoothing=0.25),
    Call(X, index([2, -100]), weight=t(3, pool="positive"), label_smoothing=0.25),
    Call(X, index([2, 0], "i32")),
    Call(X, t(2, 3, pool="positive")),
    Call(t(3), index(1)),
    Call(t(2, 3, 2), index([[2, 0], [1, 1]])),
    Call(t(0, 3), t(0, dtype="i64")),
    Call(X, t(2, 3, pool="positive"), weight=t(3, pool="positive"), label_smoothing=0.25),
    Call(t(2, 3, 2), index([[2, -100], [1, 0]]), reduction="none", label_smoothing=0.25),
    Call(t(1, 2, 3, 2), t(1, 2, 3, 2, pool="positive")),
    *(Call(X, CLASSES, label_smoothing=share) for share in (1, 1.5)),
    Call(X, CLASSES, weight=t(2)),
]
STATISTICS = (t(2, 1), t(2, 1, pool="positive"))
SUMMARIES = (t(2, pool="positive"), t(2, pool="positive"))
ADAM = {"lr": 0.5, "beta1": 0.8, "beta2": 0.9, "weight_decay": 0.25, "eps": 0.125}
ADAM |= {"amsgrad": False, "maximize": False}
SQUARES = index([[0.5, 2.0, 0.0], [0.25, 1.0, 3.0]], "f32")
STEP = index(2.0, "f32")
ADAM_STEPS = [
    *(
        Call([X], [X], [X], [SQUARES], [], [STEP], **ADAM | options)
        for options in (
            {},
            {"weight_decay": 0.0},
            {"maximize": True},
            {"grad_scale": index(4.0, "f32"), "found_inf": index(0.0, "f32")},
            {"found_inf": index(1.0, "f32")},
        )
    ),
    Call([X], [X], [X], [SQUARES], [t(2, 3, pool="positive")], [STEP], **ADAM | {"amsgrad": True}),
    Call(
        *[[t(3), t()]] * 3,
        [t(3, pool="positive"), t(pool="positive")],
        [],
        [STEP, index(7.0, "f32")],
        **ADAM,
    ),
    Call([X], [], [X], [SQUARES], [], [STEP], **ADAM),
]
PADS = [[1, 2], [0, 1, 1, 0], [-1, 1], [0, 0], [1], [-2, -2], [3, 3], [1] * 8]

CALLS = {
    "linear": [
        Call(X, t(2, 3), t(2)),
        *(Call(x, t(2, 3), None) for x in (X, t(3), t(2, 1, 3), t(0, 3), t(2, 2), t())),
        *(Call(x, t(2, 3), t(2)) for x in (t(3), t(2, 2, 3).transposed())),
        Call(X, t(2, 3), t(3)),
        Call(X, t(3), None),
    ],
    "embedding": [
        *(Call(t(3, 2), index(rows)) for rows in ([[2, 0], [2, 1]], 1, [3], [-1])),
        Call(t(3, 2), index([2, 0], "i32")),
        Call(t(3, 2), index([2, 0], "f32")),
        Call(t(3, 2), index([2, 0, 2]), padding_idx=2),
        Call(t(3, 2), t(0, dtype="i64")),
        Call(t(3), CLASSES),
    ],
    "layer_norm": [
        Call(X, [3], t(3), t(3)),
        *(Call(X, shape) for shape in ([3], [2, 3], [2], [])),
        *(Call(x, [3]) for x in (t(3), t(0, 3), t(2, 2, 3).transposed())),
        Call(X, [3], t(3), None, eps=0.5),
        Call(X, [3], t(2)),
        Call(t(2, 1), [1]),
    ],
    "native_layer_norm": [
        Call(X, [3], t(3), t(3), 1e-5),
        *(Call(X, shape, None, None, 0.5) for shape in ([3], [2, 3], [2])),
        Call(t(2, 2, 3), [2, 3], X, None, 1e-5),
        Call(t(3), [3], None, t(3), 1e-5),
        Call(t(0, 3), [3], t(3), t(3), 1e-5),
    ],
    "native_layer_norm_backward": [
        *(
            Call(X, X, [3], *STATISTICS, t(3), t(3), mask)
            for mask in ([True] * 3, [True, False, False], [False, True, True])
        ),
        Call(X, X, [3], *STATISTICS, None, None, [True, False, False]),
        Call(X, X, [2, 3], t(1, 1), t(1, 1, pool="positive"), X, X, [True] * 3),
    ],
    # In a row that holds a NaN, a later key's weight may be 0 or NaN. The first sample has none.
    "_causal_softmax": [Call(x) for x in (t(3, 2), t(2, 2, 3), t(2, 1, 4), t(0, 2), t(2, 0))],
    # The weights of later keys must be 0, which they would not be if they came from a pool.
    "_causal_softmax_backward": [
        Call(t(2, 3, 1), t(2, 3, 1)),
        Call(t(3, 2), index([[1, 0], [0.25, 0.75], [0.5, 0.5]], "f32")),
        Call(X, index([[1, 0, 0], [0.125, 0.875, 0]], "f32")),
    ],
    "_cross_entropy": [
        *(Call(X, index(it), -100) for it in ([2, 0], [-100, 1], [-100, -100], [3, 0])),
        Call(X, CLASSES, 2),
        Call(t(0, 3), t(0, dtype="i64"), -100),
    ],
    "_cross_entropy_backward": [
        Call(t(), X, CLASSES, *SUMMARIES, index(2.0, "f32"), -100),
        Call(t(), X, CLASSES, *SUMMARIES, index(1.0, "f32"), 2),
    ],
    "_fused_adam_": ADAM_STEPS,
    "_fused_adamw_": ADAM_STEPS,
    "dropout": [
        Call(X, 0.5, True),
        Call(X, 0.5, False),
        Call(t(64, 64, pool="ties"), 0.25, True),
        *(Call(X, p, True) for p in (0, 1, 1.5, -0.5)),
        *(Call(x, 0.5, True) for x in (t(), t(0))),
    ],
    "conv2d": [
        Call(t(1, 2, 3, 3), t(2, 2, 2, 2), t(2)),
        Call(IMAGE, t(1, 2, 2, 3), None, stride=[2, 1], padding=[1, 0]),
        Call(IMAGE, t(1, 2, 2, 2), None, dilation=[2, 1]),
        Call(IMAGE, t(2, 1, 3, 3), t(2), groups=2),
        Call(t(2, 1, 2, 2), t(2, 1, 1, 1), None, stride=[2]),
        *(Call(x, t(1, 2, 2, 2), None) for x in (t(2, 2, 3), t(0, 2, 2, 2), t(1, 3, 2, 2), X)),
        Call(t(2, 4, 3, 2), t(6, 2, 2, 1), t(6), stride=[2], padding=[1], dilation=[2], groups=2),
        Call(IMAGE, t(2, 2, 2, 2).channels_last(), None),
        Call(t(2, 2, 2, 3), t(6, 1, 2, 2), t(6), groups=2),
        Call(IMAGE, t(1, 2, 4, 4), None),
        Call(IMAGE, t(1, 2, 2, 2), t(2)),
        Call(IMAGE, t(1, 2, 2, 2), None, stride=[0, 1]),
        Call(IMAGE, t(1, 2, 2, 2), None, padding=[-1, 0]),
        Call(IMAGE, t(1, 2, 2, 2), None, groups=0),
    ],
    "max_pool2d": POOL_2D,
    "max_pool2d_with_indices": POOL_2D,
    "max_pool2d_with_indices_backward": [
        Call(t(1, 2, 2, 1), t(1, 2, 3, 2), [2, 2], [1, 1], [0, 0], [1, 1], False, CHOSEN),
        Call(t(1, 1, 2), t(1, 2, 3), [2], [2], [0], [1], True, index([[[4, 2]]])),
        Call(t(1, 2, 1, 1), t(1, 2, 3, 2), [2, 2], [1, 1], [0, 0], [1, 1], False, CHOSEN),
    ],
    "im2col": [
        Call(t(1, 2, 2, 3), [2, 2], [1, 1], [0, 1], [1, 1]),
        Call(IMAGE, [2, 2], [2, 1], [1, 0], [2, 3]),
        Call(t(1, 1, 19), [1, 2], [1, 1], [0, 1], [1, 1]),
        *(Call(x, [2, 2], [1, 1], [0, 0], [1, 1]) for x in (t(0, 1, 2, 2), t(1, 1, 1, 2), X)),
    ],
    "col2im": [
        Call(t(2, 4, 4), [2, 3], [2, 2], [1, 1], [0, 1], [1, 1]),
        Call(t(1, 8, 2), [3, 4], [2, 2], [2, 1], [1, 0], [2, 3]),
        Call(t(2, 20), [1, 19], [1, 2], [1, 1], [0, 1], [1, 1]),
        *(
            Call(x, [2, 3], [2, 2], [1, 1], [0, 0], [1, 1])
            for x in (t(0, 4, 2), t(1, 5, 2), t(1, 4, 3), t(4))
        ),
    ],
    "avg_pool2d": POOL_2D,
    "avg_pool1d": [
        Call(SIGNAL, [2]),
        Call(SIGNAL, [3], stride=[2], padding=[1]),
        Call(SIGNAL, [3], stride=[2], padding=[1], count_include_pad=False),
        Call(SIGNAL, [2], ceil_mode=True),
        *(Call(x, [2]) for x in (X, t(0, 1, 2), t(3), t(1, 1, 1))),
        Call(SIGNAL, [0]),
    ],
    "lp_pool1d": [
        *(Call(SIGNAL, 2, kernel) for kernel in ([2], [6])),
        Call(t(2, 5, pool="positive"), 1.5, [2], stride=[2], ceil_mode=True),
    ],
    "lp_pool2d": [
        *(Call(IMAGE, 2, kernel) for kernel in ([2, 2], [4, 4])),
        Call(t(1, 3, 4, pool="positive"), 1.5, [2, 3], stride=[2, 2], ceil_mode=True),
    ],
    "pad": [
        *(Call(X, pad) for pad in PADS),
        Call(X, [1, 1], value=2.5),
        Call(t(0, 2), [1, 0, 1, 0]),
        Call(t(1, 2, 2, 2), [1, 0]),
        *(
            Call(x, pad, mode=mode)
            for mode in ("reflect", "replicate", "circular")
            for x, pad in [(t(1, 2, 2, 2).channels_last(), [1, 0, 0, 1]), (t(1, 4), [-1, 2])]
        ),
        *(
            Call(x, pad, mode=mode)
            for mode in ("reflect", "replicate", "circular", "wrong")
            for x, pad in [(X, [2, 1]), (t(1, 2, 2), [1, 0, 0, 1]), (X, [4, 0]), (t(3), [1, 1])]
        ),
    ],
    "constant_pad_nd": [*(Call(X, pad) for pad in PADS), Call(X, [1, 1], 2.5)],
    "mse_loss": [
        *(Call(x, x) for x in (X, t(), t(0, 2))),
        *(Call(X, target) for target in (t(3), t(2), t(2, 3, dtype="f64"))),
    ],
    "cross_entropy_loss": CLASSIFICATIONS,
    "nll_loss": CLASSIFICATIONS,
    "nll_loss_nd": CLASSIFICATIONS,
    "scaled_dot_product_attention": [
        Call(*QKV),
        Call(*QKV, is_causal=True),
        Call(*QKV, scale=0.25),
        Call(*QKV, attn_mask=t(2, 3)),
        Call(*QKV, attn_mask=t(2, 3, dtype="bool")),
        Call(*QKV, attn_mask=index([[False] * 3, [True] * 3], "bool")),
        Call(t(1, 2, 2, 2), t(1, 2, 3, 2), t(1, 2, 3, 1)),
        Call(t(2, 2), t(3, 2), t(3, 1)),
        Call(t(1, 4, 1, 2), t(1, 2, 2, 2), t(1, 2, 2, 1), enable_gqa=True),
        Call(t(1, 0, 2), *QKV[1:]),
        Call(t(1, 2, 3), *QKV[1:]),
        Call(t(2), t(2), t(2)),
    ],
}
