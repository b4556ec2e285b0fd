// Chapter 7's explorer: the loops that TensorIterator plans for `a + b`.
"use strict";

{
  const operand = (name, values) => {
    const sizes = integers(values[`${name}-sizes`], "the sizes");
    const given = integers(values[`${name}-strides`], "the strides");
    const strides = given.length ? given : denseStrides(sizes);
    checkSizes(sizes, 1e7);
    refuseUnless(
      strides.length === sizes.length && strides.every((stride) => stride >= 0),
      `Give ${name} ${sizes.length} strides of 0 or more, or none for row-major order.`,
    );
    return { sizes, strides };
  };

  /** A loop is `{dims, size, strides}`, with a stride for each operand. */
  const lineUp = (operands) => {
    const count = Math.max(...operands.map(({ sizes }) => sizes.length));
    return range(count).map((dim) => {
      const sizes = operands.map((it) => it.sizes.at(dim - count) ?? 1);
      const size = sizes.find((own) => own !== 1) ?? 1;
      refuseUnless(
        sizes.every((own) => own === size || own === 1),
        `The sizes ${sizes.join(" and ")} meet in dimension ${dim}. Make them equal, or make one 1.`,
      );
      const stride = (it, at) => (sizes[at] === size ? (it.strides.at(dim - count) ?? 0) : 0);
      return { dims: [dim], size, strides: operands.map(stride) };
    });
  };

  /** Negative if `a` is the faster, positive if the slower, and 0 if no operand knows. */
  const compare = (a, b) => {
    const opinion = (x, y) => x && y && (x - y || Number(a.size > b.size));
    return a.strides.map((x, at) => opinion(x, b.strides[at])).find(Boolean) ?? 0;
  };

  const reorder = (lined) => {
    const loops = lined.toReversed();
    for (const start of range(loops.length)) {
      for (let moving = start, before = start - 1; before >= 0; before--) {
        const pace = compare(loops[before], loops[moving]);
        if (pace < 0) break;
        if (pace === 0) continue;
        [loops[before], loops[moving]] = [loops[moving], loops[before]];
        moving = before;
      }
    }
    return loops;
  };

  const coalesce = (loops) =>
    loops.reduce((merged, outer) => {
      if (outer.size === 1) return merged;
      const inner = merged.at(-1);
      if (!inner?.strides.every((it, at) => it * inner.size === outer.strides[at])) {
        return [...merged, outer];
      }
      const dims = [...inner.dims, ...outer.dims];
      return merged.with(-1, { ...inner, dims, size: inner.size * outer.size });
    }, []);

  const step = (title, names, loops) => [
    element("p", title),
    table(
      ["Dimension", ...loops.map(({ dims }) => dims.join(", "))],
      ["Size", ...loops.map(({ size }) => size)],
      ...names.map((name, at) => [`Stride of ${name}`, ...loops.map((it) => it.strides[at])]),
    ),
  ];

  const FIELDS = ["a-sizes", "a-strides", "b-sizes", "b-strides"];
  const example = (label, ...texts) =>
    preset(label, Object.fromEntries(FIELDS.map((name, at) => [name, texts[at]])));

  const controls = () => [
    field("Sizes of a", "a-sizes", "3, 4, 5"),
    field("Strides of a, if not row-major", "a-strides", "1, 15, 3"),
    field("Sizes of b", "b-sizes", "3, 1, 1"),
    field("Strides of b, if not row-major", "b-strides", ""),
    element(
      "div.presets",
      example("Image and bias", "3, 4, 5", "1, 15, 3", "3, 1, 1", ""),
      example("One shape", "2, 3, 4", "", "2, 3, 4", ""),
      example("Column and row", "3, 1", "", "4", ""),
      example("A transpose", "4, 4", "1, 4", "4, 4", ""),
    ),
  ];

  explorer("loops", controls, (values) => {
    const operands = [operand("a", values), operand("b", values)];
    const lined = lineUp(operands);
    const sizes = lined.map(({ size }) => size);
    const firstStep = step("1. Lined up:", ["a", "b"], lined);
    if (sizes.includes(0)) {
      const verdict = `The output has sizes ${list(sizes)}. It has no elements, so no loop runs.`;
      return [...firstStep, element("p.verdict", verdict)];
    }
    const ordered = reorder(lined);
    const out = denseStrides(sizes, ordered.map(({ dims }) => dims[0]));
    const planned = ordered.map((it) => ({ ...it, strides: [out[it.dims[0]], ...it.strides] }));
    const merged = coalesce(planned);
    const inner = merged.length ? `The inner loop has ${merged[0].size} steps.` : "It needs no loop.";
    const mayTakeFastPath = operands.every((it) => list(it.sizes) === list(sizes));
    const caveat = "PyTorch's fast path may give another stride to a dimension of size 1.";
    return [
      ...firstStep,
      ...step("2. Reordered, innermost first:", ["out", "a", "b"], planned),
      ...step("3. Coalesced:", ["out", "a", "b"], merged),
      element("p.verdict", `The output has sizes ${list(sizes)} and strides ${list(out)}. ${inner}`),
      mayTakeFastPath && sizes.includes(1) ? element("p.caveat", caveat) : "",
    ];
  });
}
