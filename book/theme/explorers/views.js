// Chapter 4's explorer: a chain of views, and the elements of the storage that it reaches.
"use strict";

{
  const MOST_ELEMENTS = 120;
  const swapped = (values, a, b) => values.with(a, values[b]).with(b, values[a]);

  // A tensor `x` is `{sizes, strides, offset, storage}`, and `isCopy` once reshape has copied it.

  const wrap = (index, count, what) => {
    const advice = count ? `Choose from ${-count} to ${count - 1}.` : "There are none to choose from.";
    refuseUnless(-count <= index && index < count, `${what} ${index} is out of range. ${advice}`);
    return (index + count) % count;
  };

  const permute = (x, ...dims) => {
    const order = dims.map((dim) => wrap(dim, x.sizes.length, "Dimension"));
    const isWhole = order.length === x.sizes.length && new Set(order).size === order.length;
    refuseUnless(isWhole, `Give permute each of the ${x.sizes.length} dimensions once.`);
    const [sizes, strides] = [x.sizes, x.strides].map((values) => order.map((dim) => values[dim]));
    return { ...x, sizes, strides };
  };

  const transpose = (x, a, b) => {
    // PyTorch lets a 0-dimensional tensor be transposed as if it had one dimension.
    const [first, second] = [a, b].map((dim) => wrap(dim, x.sizes.length || 1, "Dimension"));
    return first === second ? x : permute(x, ...swapped(range(x.sizes.length), first, second));
  };

  const slice = (x, dim, start, end, step) => {
    dim = wrap(dim, x.sizes.length, "Dimension");
    refuseUnless(step > 0, "The step of a slice must be 1 or more.");
    const size = x.sizes[dim];
    const clamp = (bound) => (bound < 0 ? Math.max(bound + size, 0) : Math.min(bound, size));
    const kept = range(size).slice(start, end).filter((_, at) => at % step === 0);
    return {
      ...x,
      sizes: x.sizes.with(dim, kept.length),
      strides: x.strides.with(dim, x.strides[dim] * step),
      offset: x.offset + clamp(start) * x.strides[dim],
    };
  };

  const narrow = (x, dim, start, length) => {
    const size = x.sizes[wrap(dim, x.sizes.length, "Dimension")];
    refuseUnless(Math.abs(start) <= size, `Choose a start from ${-size} to ${size}.`);
    if (start < 0) start += size;
    refuseUnless(0 <= length && length <= size - start, `Choose a length from 0 to ${size - start}.`);
    return slice(x, dim, start, start + length, 1);
  };

  const select = (x, dim, index) => {
    dim = wrap(dim, x.sizes.length, "Dimension");
    const offset = x.offset + wrap(index, x.sizes[dim], "The index") * x.strides[dim];
    return { ...x, sizes: x.sizes.toSpliced(dim, 1), strides: x.strides.toSpliced(dim, 1), offset };
  };

  const unsqueeze = (x, dim) => {
    dim = wrap(dim, x.sizes.length + 1, "Dimension");
    const stride = dim < x.sizes.length ? x.sizes[dim] * x.strides[dim] : 1;
    const [sizes, strides] = [x.sizes.toSpliced(dim, 0, 1), x.strides.toSpliced(dim, 0, stride)];
    return { ...x, sizes, strides };
  };

  const expand = (x, ...sizes) => {
    refuseUnless(sizes.length >= x.sizes.length, `Give expand ${x.sizes.length} sizes or more.`);
    const added = sizes.length - x.sizes.length;
    refuseUnless(
      !sizes.slice(0, added).includes(-1),
      "A size of -1 keeps the old size, and a new dimension has none. Give its size.",
    );
    if (x.sizes.length === 0) return { ...x, sizes, strides: sizes.map(() => 0) };
    for (const dim of range(sizes.length).reverse()) {
      if (dim < added) x = unsqueeze(x, 0);
      const at = dim - sizes.length;
      if (sizes[dim] === -1 || sizes[dim] === x.sizes.at(at)) continue;
      refuseUnless(x.sizes.at(at) === 1, `Only a size of 1 can change, and not ${x.sizes.at(at)}.`);
      x = { ...x, sizes: x.sizes.with(at, sizes[dim]), strides: x.strides.with(at, 0) };
    }
    return x;
  };

  /** Replaces a size of -1 with the one that gives `count` elements. */
  const inferred = (sizes, count) => {
    const known = sizes.filter((size) => size !== -1);
    checkSizes(known, MOST_ELEMENTS);
    refuseUnless(sizes.length - known.length <= 1, "Only one size can be -1.");
    refuseUnless(
      !sizes.includes(-1) || !known.includes(0),
      "Beside a size of 0, the size -1 could be any number. Give the size.",
    );
    const whole = sizes.map((size) => (size === -1 ? count / product(known) : size));
    const fits = whole.every(Number.isInteger) && product(whole) === count;
    refuseUnless(fits, `Give sizes for ${count} elements.`);
    return whole;
  };

  // Strides are guessed from the first step along each dimension, and then tried on every element.
  const tryView = (x, sizes) => {
    if (list(sizes) === list(x.sizes) && sizes.includes(0)) return x;
    const steps = denseStrides(sizes);
    if (sizes.includes(0)) return { ...x, sizes, strides: steps };
    const wanted = positions(x);
    const strides = [];
    // A dimension of size 1 may have any stride. This is the one that PyTorch gives it.
    let spare = x.strides.at(-1) ?? 1;
    for (const dim of range(sizes.length).reverse()) {
      strides[dim] = sizes[dim] > 1 ? wanted[steps[dim]] - x.offset : spare;
      spare = strides[dim] * sizes[dim];
    }
    const viewed = { ...x, sizes, strides };
    return list(positions(viewed)) === list(wanted) ? viewed : null;
  };

  const view = (x, ...given) => {
    const sizes = inferred(given, product(x.sizes));
    const viewed = tryView(x, sizes);
    refuseUnless(
      viewed,
      `No strides give ${list(sizes)} from sizes ${list(x.sizes)} and strides ${list(x.strides)}. ` +
        "Here reshape would copy.",
    );
    return viewed;
  };

  const reshape = (x, ...given) => {
    const sizes = inferred(given, product(x.sizes));
    const storage = positions(x).map((at) => x.storage[at]);
    return tryView(x, sizes) ?? { ...rowMajor(sizes, storage), isCopy: true };
  };

  const rowMajor = (sizes, storage) => ({ sizes, strides: denseStrides(sizes), offset: 0, storage });

  const VIEWS = new Map(
    Object.entries({ transpose, permute, slice, narrow, select, unsqueeze, expand, view, reshape }),
  );

  /** The position of each element, in row-major order. */
  const positions = ({ sizes, strides, offset }) =>
    sizes.reduce(
      (starts, size, dim) => starts.flatMap((at) => range(size).map((i) => at + i * strides[dim])),
      [offset],
    );

  /** Applies what Python writes in square brackets, such as `1, ::2`. */
  const subscript = (x, text) => {
    let dim = 0;
    for (const item of text.split(",")) {
      const parts = item.split(":").map((part) => integers(part, "the indices"));
      const isSlice = parts.length === 2 || parts.length === 3;
      refuseUnless(
        isSlice ? parts.every((part) => part.length <= 1) : parts.length === 1 && parts[0].length === 1,
        "In square brackets, write an index or start:end:step for each dimension, such as [1, ::2].",
      );
      refuseUnless(dim < x.sizes.length, "There are more indices than the tensor has dimensions.");
      const [start = 0, end = Infinity, step = 1] = parts.map((part) => part[0]);
      x = isSlice ? slice(x, dim++, start, end, step) : select(x, dim, start);
    }
    return x;
  };

  const call = (x, name, args) => {
    const operator = VIEWS.get(name);
    const numbers = integers(args, "the arguments");
    const count = operator.length - 1;
    const wanted = name === "slice" ? "4 numbers: dim, start, end and step" : `${count} numbers`;
    refuseUnless(count === 0 || count === numbers.length, `Give ${name} ${wanted}.`);
    return operator(x, ...numbers);
  };

  /** Applies a chain such as `transpose(0, 1)[1:].view(-1)`. */
  const follow = (x, chain) => {
    let rest = chain.replace(/^\s*x\b/, "").trim();
    while (rest) {
      const [link, name, args, indices] = rest.match(/^\.?\s*(?:(\w+)\(([^.]*?)\)+|\[(.*?)\])\s*/) ?? [];
      refuseUnless(
        indices !== undefined || VIEWS.has(name),
        `Join calls of ${[...VIEWS.keys()].join(", ")} with dots, or write a slice such as [:, ::2].`,
      );
      x = name ? call(x, name, args) : subscript(x, indices);
      checkSizes(x.sizes, MOST_ELEMENTS);
      rest = rest.slice(link.length);
    }
    return x;
  };

  const cell = (x, position, colour) => {
    const node = element(`span.cell.${colour}`, x.storage[position]);
    node.dataset.position = position;
    return node;
  };

  /** The last dimension runs across, the one before it down, and so on in turn. */
  const nest = (sizes, cells) => {
    if (sizes.length === 0) return cells[0];
    const [count, ...inner] = sizes;
    const part = (i) => nest(inner, cells.slice(i * product(inner), (i + 1) * product(inner)));
    const direction = inner.length % 2 ? "down" : "across";
    return element(`div.${direction}.${inner.length > 1 ? "spaced" : ""}`, ...range(count).map(part));
  };

  const controls = () => [
    field("Sizes of x", "sizes", "3, 4"),
    field("Calls or slices of x", "chain", "transpose(0, 1).narrow(0, 1, 2)"),
    element(
      "div.presets",
      preset("A column", { sizes: "3, 4", chain: "select(1, 2)" }),
      preset("A slice", { sizes: "4, 6", chain: "[1:, ::2]" }),
      preset("Broadcast", { sizes: "4", chain: "expand(3, 4)" }),
      preset("Channels last", { sizes: "2, 4, 3", chain: "permute(2, 0, 1)" }),
      preset("Needs a copy", { sizes: "3, 4", chain: "transpose(0, 1).view(12)" }),
      preset("A copy", { sizes: "3, 4", chain: "transpose(0, 1).reshape(12)" }),
      preset("Empty", { sizes: "3, 4", chain: "[:, 2:2]" }),
    ),
  ];

  explorer("views", controls, (values) => {
    const sizes = integers(values.sizes, "the sizes");
    checkSizes(sizes, MOST_ELEMENTS);
    const x = follow(rowMajor(sizes, range(product(sizes))), values.chain);
    const reached = positions(x);
    const isContiguous = reached.every((position, index) => position === x.offset + index);
    const elements = reached.map((at) => cell(x, at, "blue"));
    const stored = x.storage.map((_, at) => cell(x, at, reached.includes(at) ? "blue" : "unused"));
    const storageTitle = x.isCopy
      ? element("p.copied", "No view exists, so reshape copied the elements to this new storage:")
      : element("p", stored.length ? "The storage of x:" : "The storage of x is empty.");
    const picture = element(
      "div",
      element("p", elements.length ? "The result:" : "A size is 0, so the result has no elements."),
      element("div.scrolls.elements", elements.length ? nest(x.sizes, elements) : ""),
      storageTitle,
      element("div.across.wraps", ...stored),
    );
    picture.addEventListener("pointerover", ({ target }) => {
      for (const node of picture.querySelectorAll(".cell")) {
        node.classList.toggle("lit", node.dataset.position === target.dataset.position);
      }
    });
    const layout = [list(x.sizes), list(x.strides), x.offset, isContiguous ? "yes" : "no"];
    return [table(["", "Sizes", "Strides", "Offset", "Contiguous"], ["", ...layout]), picture];
  });
}
