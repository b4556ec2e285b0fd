// Chapter 18's explorer: one number's bits in each format.
"use strict";

{
  const FORMATS = [
    { name: "float16", exponent: 5, fraction: 10 },
    { name: "bfloat16", exponent: 8, fraction: 7 },
    { name: "float32", exponent: 8, fraction: 23 },
    { name: "float64", exponent: 11, fraction: 52 },
  ].map((format) => ({
    ...format,
    width: 1 + format.exponent + format.fraction,
    bias: 2 ** (format.exponent - 1) - 1,
    infinity: BigInt(2 ** format.exponent - 1) << BigInt(format.fraction),
  }));

  /** Reads a number, or one format's bits, such as `float16 0x7c01`. */
  const parse = (input) => {
    const typed = input.trim().toLowerCase();
    const [, name, hex] = /^(\w+) +(0x[\da-f]+)$/.exec(typed) ?? [];
    const format = FORMATS.find((it) => it.name === name);
    if (format) {
      const bits = BigInt(hex);
      refuseUnless(bits >> BigInt(format.width) === 0n, `A ${name} has only ${format.width} bits.`);
      const wanted = decode(format, bits);
      return { typed: spellExactly(wanted), wanted, format, bits };
    }
    const wanted = typed === "" ? NaN : Number(typed.replace(/^([+-]?)inf(inity)?$/, "$1Infinity"));
    refuseUnless(!Number.isNaN(wanted) || typed === "nan", "Type a number: 6.5, 1e-7, -inf or nan.");
    return { typed, wanted };
  };

  const isNegative = (number) => number < 0 || Object.is(number, -0);

  const spell = (number) =>
    (isNegative(number) ? "-" : "") +
    String(Math.abs(number)).replace("Infinity", "inf").replace("NaN", "nan");

  /** Every digit of a number. The short form of `spell` may be a slightly different decimal. */
  const spellExactly = (number) => {
    let size = Math.abs(number);
    if (!Number.isFinite(size) || isExactly(size, spell(size))) return spell(number);
    let places = 0;
    for (; !Number.isInteger(size); size *= 2) places += 1;
    const digits = String(BigInt(size) * 5n ** BigInt(places));
    const power = digits.length - places - 1;
    const sign = number < 0 ? "-" : "";
    if (places === 0) return sign + digits;
    if (power < -6) return `${sign}${digits[0]}.${digits.slice(1)}e${power}`;
    const padded = digits.padStart(places + 1, "0");
    return `${sign}${padded.slice(0, -places)}.${padded.slice(-places)}`;
  };

  /** What the field must say to give these bits. Many patterns are NaN, so "nan" is not enough. */
  const spellBits = (format, bits) => {
    const number = decode(format, bits);
    return Number.isNaN(number) ? `${format.name} 0x${bits.toString(16)}` : spellExactly(number);
  };

  /** The size of the number with these bits, less the sign. The reserved exponent is not special. */
  const magnitude = ({ fraction, bias }, bits) => {
    const field = Number(bits >> BigInt(fraction));
    const significand = Number(BigInt.asUintN(fraction, bits)) / 2 ** fraction + (field ? 1 : 0);
    return significand * 2 ** (Math.max(field, 1) - bias);
  };

  const decode = (format, bits) => {
    const unsigned = BigInt.asUintN(format.width - 1, bits);
    if (unsigned > format.infinity) return NaN;
    const size = unsigned === format.infinity ? Infinity : magnitude(format, unsigned);
    return unsigned === bits ? size : -size;
  };

  // Bits count up with the numbers, so a binary search finds the two neighbours.
  const encode = (format, number) => {
    if (Number.isNaN(number)) return format.infinity | (1n << BigInt(format.fraction - 1));
    const size = Math.abs(number);
    let [low, high] = [0n, format.infinity];
    while (high - low > 1n) {
      const middle = (low + high) / 2n;
      [low, high] = magnitude(format, middle) <= size ? [middle, high] : [low, middle];
    }
    const [down, up] = [size - magnitude(format, low), magnitude(format, high) - size];
    const nearest = down < up || (down === up && low % 2n === 0n) ? low : high;
    return (BigInt(isNegative(number)) << BigInt(format.width - 1)) | nearest;
  };

  /** Whether `size`, which `typed` parses to, is that very decimal. Parsing 0.1 already rounds it. */
  const isExactly = (size, typed) => {
    const decimal = /^[+-]?(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(typed.trim());
    if (!decimal) return Number.isSafeInteger(size);
    const [, whole, places, power = 0] = decimal;
    let [digits, tens, twos] = [BigInt(whole + places), Number(power) - places.length, 0n];
    for (; !Number.isInteger(size); size *= 2) twos += 1n;
    const scale = 10n ** BigInt(Math.abs(tens));
    return tens < 0 ? digits << twos === BigInt(size) * scale : (digits << twos) * scale === BigInt(size);
  };

  const describe = (format, bits, { wanted, typed }) => {
    const [stored, unsigned] = [decode(format, bits), BigInt.asUintN(format.width - 1, bits)];
    if (Number.isNaN(stored)) return "not a number";
    if (!Number.isFinite(stored)) return typed.includes("inf") ? "infinite" : "overflow";
    if (stored === 0) return /^[^e]*[1-9]/.test(typed) ? "underflow" : "zero";
    const kind = unsigned >> BigInt(format.fraction) ? "normal" : "subnormal";
    const gap = magnitude(format, unsigned + 1n) - Math.abs(stored);
    const next = unsigned + 1n < format.infinity ? `gap ${gap.toPrecision(3)}` : "the largest";
    const isExact = stored === wanted && isExactly(Math.abs(stored), typed);
    return `${kind}, ${isExact ? "exact" : "rounded"}, ${next}`;
  };

  /** A note, if PyTorch stores another number than the nearest. */
  const doubleRounding = (format, { wanted }) => {
    const single = Math.fround(wanted);
    const twice = encode(format, single);
    if (format.width !== 16 || twice === encode(format, wanted)) return "";
    return element(
      "p.twice",
      "PyTorch stores ",
      element("samp", spell(decode(format, twice))),
      ` here, because it rounds twice: first to float32, which gives ${spell(single)}, and then to ` +
        `${format.name}. This is called double rounding. The bits above are rounded once.`,
    );
  };

  const draw = (format, entry, form) => {
    const bits = format === entry.format ? entry.bits : encode(format, entry.wanted);
    const button = (at) => {
      const [id, mask] = [`${format.name}-bit-${at}`, 1n << BigInt(at)];
      const node = Object.assign(element("button.cell", bits & mask ? "1" : "0"), { type: "button", id });
      node.setAttribute("aria-label", `${format.name}, bit ${at}: ${node.textContent}`);
      node.addEventListener("click", () => {
        fill(form, { number: spellBits(format, bits ^ mask) });
        document.getElementById(id).focus();
      });
      return node;
    };
    const part = (colour, from, count) =>
      element(`div.across.wraps.${colour}`, ...range(count).map((at) => button(from - at)));
    const stored = element("code", spell(decode(format, bits)));
    return element(
      `div.${format.name}`,
      element("p", element("b", format.name), " ", stored, ` ${describe(format, bits, entry)}`),
      element(
        "div.bits",
        part("purple", format.width - 1, 1),
        part("orange", format.width - 2, format.exponent),
        part("blue", format.fraction - 1, format.fraction),
      ),
      doubleRounding(format, entry),
    );
  };

  const controls = () => [
    field("Number", "number", "0.1"),
    element("div.presets", ...["6.5", "257", "65520", "1e-7", "-0"].map((number) => preset(number, { number }))),
  ];

  explorer("floats", controls, ({ number }, form) => {
    const entry = parse(number);
    return FORMATS.map((format) => draw(format, entry, form));
  });
}
