"""The explorers, held to PyTorch and to the library."""

import itertools
import math
import random
from fractions import Fraction
from pathlib import Path

import pytest
import torch
from playwright.sync_api import expect

LISTINGS = Path(__file__).resolve().parents[1] / "listings"


def open_explorer(site, page, name):
    (path,) = (
        path
        for path in (site / "chapters").rglob("*.html")
        if f'data-explorer="{name}"' in path.read_text()
    )
    page.goto(path.as_uri())


def show(page, values, selector):
    """Fills in the explorer, and returns the text of each match."""
    return page.evaluate(
        """([values, selector]) => {
          const form = document.querySelector(".explorer form");
          fill(form, values);
          return [...form.querySelectorAll(selector)].map((node) => node.textContent);
        }""",
        [values, selector],
    )


def random_sizes(rng, count):
    sizes = [1] * rng.randrange(3)
    for _ in range(rng.randrange(3)):
        sizes.append(rng.choice([n for n in range(1, 13) if count % n == 0][:4]))
        count //= sizes[-1]
    sizes.append(rng.choice([count, count, count, -1, -1, -1, -2, count + 1]))
    return rng.sample(sizes, len(sizes))


def random_link(rng, x):
    """A call or a slice as the reader writes it. Some of them are mistakes."""
    rank = max(x.dim(), 1)
    dim = rng.randrange(-rank, rank)
    size = x.size(dim) if x.dim() else 1
    start, end = (rng.randint(-size - 1, size + 1) for _ in range(2))
    step = rng.choice([1, 1, 1, 2, 2, 3, 0])
    added = rng.choices([1, 1, 2, 0, -1], k=rng.randrange(3))
    grown = [rng.choice([2, 0, -1] if it == 1 else [it, -1] * 4 + [1]) for it in x.shape]
    name, *arguments = rng.choice(
        [
            ("transpose", dim, rng.randrange(rank)),
            ("permute", *rng.sample(range(rank), rank)),
            ("narrow", dim, start, rng.randint(0, size)),
            ("select", dim, start),
            ("slice", dim, start, end, step),
            ("unsqueeze", dim),
            ("expand", *(added + grown or [1])),
            ("view", *random_sizes(rng, x.numel())),
            ("reshape", *random_sizes(rng, x.numel())),
            ("[]", *rng.choices([":", "::2", "1:", f":{end}", f"{start}::{step}", 0, -1], k=2)),
        ]
    )
    arguments = ", ".join(map(str, arguments))
    return f"[{arguments}]" if name == "[]" else f".{name}({arguments})"


def in_pytorch(x, link):
    """The result, or None if PyTorch refuses. A tensor has no method for the operator `slice`."""
    code = link.replace(".slice(", "torch.ops.aten.slice(x, ") if "slice" in link else f"x{link}"
    try:
        return eval(code, {"torch": torch, "x": x})
    except (RuntimeError, IndexError, ValueError):
        return None


def test_views_are_those_of_pytorch(site, page):
    open_explorer(site, page, "views")
    rng, seen = random.Random(0), set()
    cases = [
        ([3, 4], [".view(1, 12)"]),
        ([4], [".expand(-1, 4)"]),
        ([3, 4], [".transpose(0, 1)", ".view(12)"]),
        ([3, 4], [".transpose(0, 1)", ".reshape(2, 6)", "[1, 1::2]"]),
        ([4, 6], ["[:, ::2]", ".view(12, 1)"]),
    ]
    shapes = [[2, 3, 2], [2, 3, 2], [3, 4], [3, 1, 4], [5], [2, 0, 3]]
    cases += [(rng.choice(shapes), [None] * rng.randint(1, 4)) for _ in range(600)]
    for sizes, links in cases:
        base = torch.arange(math.prod(sizes)).view(sizes)
        x, chain = base, ""
        for link in links:
            link = link or random_link(rng, x)
            result = in_pytorch(x, link)
            if result is not None and (
                result.dim() > 6 or math.prod(size or 1 for size in result.shape) > 120
            ):
                break
            x, chain = result, chain + link
            if x is None:
                break
        values = {"sizes": str(sizes), "chain": chain}
        shown = show(page, values, "td, .elements .cell, .copied")
        if x is None:
            seen.add("refused")
            assert shown == [] and show(page, {}, ".refusal"), values
            continue
        if x.untyped_storage().data_ptr() != base.untyped_storage().data_ptr():
            seen.add("copied")
            assert "reshape copied" in shown.pop(), values
        seen.add("elements" if x.numel() else "empty")
        layout = [list(x.shape), list(x.stride()), x.storage_offset()]
        expected = [*layout, "yes" if x.is_contiguous() else "no", *x.flatten().tolist()]
        assert shown == list(map(str, expected)), values
    assert seen == {"refused", "copied", "empty", "elements"}


def random_operand(rng, sizes):
    sizes = [rng.choice([size, size, 1]) for size in sizes[rng.randrange(2) :]]
    order = rng.sample(range(len(sizes)), len(sizes))
    x = torch.empty_permuted([size + rng.choice([0, 0, 1]) for size in sizes], order)
    return x[tuple(map(slice, sizes))]


def visited(sizes, strides):
    return list(torch.arange(10_000).as_strided(sizes[::-1], strides[::-1]).flatten().tolist())


def test_loops_pair_the_right_elements_and_lay_the_output_out_as_pytorch_does(site, page):
    open_explorer(site, page, "loops")
    rng = random.Random(1)
    for _ in range(100):
        a, b = (random_operand(rng, [2, 5, 3, 4]) for _ in range(2))
        out, values = a + b, {}
        for name, x in (("a", a), ("b", b)):
            values |= {f"{name}-sizes": str(list(x.shape)), f"{name}-strides": str(x.stride())}
        cells = list(map(int, show(page, values, ".scrolls:last-of-type td")))
        sizes, *strides = torch.tensor(cells, dtype=torch.int64).view(4, -1).tolist()
        pairs = zip(*(visited(sizes, it) for it in strides), strict=True)
        spread = [x.expand(out.shape).stride() for x in (out, a, b)]
        expected = zip(*(visited(out.shape, it) for it in spread), strict=True)
        assert list(pairs) == sorted(expected), values
        verdict, *caveat = show(page, {}, ".verdict, .caveat")
        assert caveat or f"strides {list(out.stride())}" in verdict, values


def test_a_size_of_0_broadcasts_as_it_does_in_pytorch(site, page):
    open_explorer(site, page, "loops")
    for a, b in itertools.product([[0], [3, 0], [0, 1], [2, 0, 3]], [[], [1], [0], [3], [2, 1, 1]]):
        values = {"a-sizes": str(a), "a-strides": "", "b-sizes": str(b)}
        (shown,) = show(page, values, ".verdict, .refusal")
        try:
            sizes = list((torch.empty(a) + torch.empty(b)).shape)
        except RuntimeError:
            assert "Make them equal" in shown, values
        else:
            assert f"sizes {sizes}. It has no elements" in shown, values


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64"])
def test_bits_are_those_of_pytorch(site, page, name):
    open_explorer(site, page, "floats")
    dtype, rng = getattr(torch, name), random.Random(2)
    edges = [0.0, -0.0, 257, 259, 2049, 65519, 65520, 2**-25, 3 * 2**-25, 3.4e38, -math.inf]
    numbers = edges + [rng.uniform(-2, 2) * 2.0 ** rng.randint(-140, 40) for _ in range(30)]
    # PyTorch takes a double to 16 bits by way of float32, and so may round twice.
    source = torch.tensor(numbers, dtype=torch.float32 if dtype.itemsize == 2 else torch.float64)
    for number, stored in zip(source.tolist(), source.to(dtype), strict=True):
        value, *bits = show(page, {"number": repr(number)}, f".{name} :is(code, .cell)")
        expected = reversed(stored.reshape(1).view(torch.uint8).tolist())
        assert "".join(bits) == "".join(f"{byte:08b}" for byte in expected), number
        assert float(value) == stored.item()


def test_only_a_decimal_that_is_stored_whole_is_called_exact(site, page):
    open_explorer(site, page, "floats")
    for typed in ["0.1", "-6.5", ".375", "1e22", "1e23", "125E-3", "9007199254740993", "5e-324"]:
        (line,) = show(page, {"number": typed}, ".float64 p")
        assert ("exact" in line) == (Fraction(typed) == float(typed)), line


def test_a_decimal_beyond_float64_is_not_called_zero_or_infinite(site, page):
    open_explorer(site, page, "floats")
    kinds = {"1e999": "overflow", "-inf": "infinite", "1e-999": "underflow", "0.0e5": "zero"}
    for typed, kind in kinds.items():
        assert show(page, {"number": typed}, ".float64 p")[0].endswith(kind)


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64"])
def test_a_click_flips_one_bit_and_gives_an_exact_number(site, page, name):
    open_explorer(site, page, "floats")
    dtype, rng = getattr(torch, name), random.Random(3)
    width = 8 * dtype.itemsize
    for start in ["0.1", "-inf", "nan", "0", "1.5"]:
        bits = int("".join(show(page, {"number": start}, f".{name} .cell")), 2)
        for at in [0, width - 1, width - 2, *rng.sample(range(width), 5)]:
            page.locator(f"#{name}-bit-{at}").dispatch_event("click")
            bits ^= 1 << at
            line, *cells = show(page, {}, f".{name} :is(p, .cell)")
            assert "".join(cells) == f"{bits:0{width}b}", (start, at)
            assert "rounded" not in line
            stored = torch.frombuffer(bytearray(bits.to_bytes(width // 8, "little")), dtype=dtype)
            if stored.isfinite():
                assert Fraction(page.locator("[name=number]").input_value()) == stored.item()
            assert ("not a number" in line) == stored.isnan().item()


@pytest.mark.parametrize(
    "name, number", [("float16", 65519.999), ("bfloat16", 257.000001), ("float16", 65519.9)]
)
def test_double_rounding_is_explained_where_pytorch_differs(site, page, name, number):
    open_explorer(site, page, "floats")
    once, *twice = map(float, show(page, {"number": repr(number)}, f".{name} :is(code, samp)"))
    stored = torch.tensor(number, dtype=torch.float64).to(getattr(torch, name)).item()
    assert twice == ([] if once == stored else [stored])


@pytest.mark.parametrize(
    "name, field, text",
    [
        ("views", "sizes", "5, 3"),
        ("loops", "b-sizes", "4, 5"),
        ("floats", "number", "257"),
        ("dispatch", "backend", "Meta"),
    ],
)
def test_after_back_the_result_is_that_of_the_input(site, page, name, field, text):
    open_explorer(site, page, name)
    control, view = page.locator(f".explorer [name={field}]"), page.locator(".explorer .view")
    default = view.text_content()
    if name == "dispatch":
        control.select_option(text)
    else:
        control.fill(text)
    result = view.text_content()
    assert result != default
    page.goto((site / "index.html").as_uri())
    page.go_back()
    expect(control).to_have_value(text)
    expect(view).to_have_text(result)


def test_each_call_goes_the_way_that_it_does_in_the_library(site, page):
    open_explorer(site, page, "dispatch")
    cases = (LISTINGS / "05-dispatcher/ways.out").read_text().split("# ")[1:]
    assert len(cases) == 48
    for case in cases:
        heading, *lines = map(str.strip, case.splitlines())
        operator, backend, *thread = heading.split()
        page.evaluate(
            """(thread) => document.querySelectorAll(".explorer [type=checkbox]")
              .forEach((box) => (box.checked = thread.includes(box.name)))""",
            thread,
        )
        shown = show(page, {"operator": operator, "backend": backend}, "code, .refusal")
        assert ["error" if it.startswith("Error") else it for it in shown] == lines, heading


def test_a_reader_can_type_click_and_use_the_arrow_keys(site, page):
    open_explorer(site, page, "floats")
    number = page.get_by_label("Number", exact=True)
    page.get_by_role("button", name="6.5", exact=True).click()
    page.locator("#float16-bit-15").click()
    expect(number).to_have_value("-6.5")
    page.keyboard.press("ArrowRight")
    number.fill("1e5")
    expect(page.locator(".float16 p")).to_have_text("float16 inf overflow")


def test_bad_input_is_refused_and_stays_text(site, page):
    fields = [("views", "sizes"), ("views", "chain"), ("loops", "a-sizes"), ("floats", "number")]
    texts = [
        "<b>1</b>",
        "999999, 999999",
        "999999, 0, 999999",
        "constructor(1)",
        "2, -1",
        "[1:2:3:4]",
    ]
    texts += ["view(-1, -1)", "expand(0, 0)", "[::-1]", "[0, 0, 0]", "float16 0x10000"]
    for explorer, name in fields:
        open_explorer(site, page, explorer)
        for text in texts:
            (refusal,) = show(page, {name: text}, ".view > *")
            assert show(page, {}, ".refusal, .view b") == [refusal], text
