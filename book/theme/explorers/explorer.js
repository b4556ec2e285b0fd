// What the explorers share. A page asks for one with <div class="explorer" data-explorer="NAME">.
"use strict";

/** Makes an element, such as `element("td.blue", "7")`. Strings become text, and never markup. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  node.append(...children);
  return node;
}

/** A labelled text box, or a menu if `value` is a list, or a tick box if it is a boolean. */
function field(label, name, value) {
  const control = Array.isArray(value)
    ? element("select", ...value.map((choice) => element("option", choice)))
    : element("input");
  if (typeof value === "boolean") Object.assign(control, { type: "checkbox", checked: value });
  if (typeof value === "string") {
    Object.assign(control, { type: "text", value, spellcheck: false, autocapitalize: "off" });
  }
  control.name = name;
  return element("label", element("span", label), control);
}

/** A button that fills in some fields. */
function preset(label, values) {
  const button = Object.assign(element("button", label), { type: "button" });
  button.addEventListener("click", () => fill(button.closest("form"), values));
  return button;
}

function fill(form, values) {
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.dispatchEvent(new Event("input"));
}

/** A table whose first row and first column are headings. */
function table(heading, ...rows) {
  const body = rows.map(([name, ...cells]) =>
    element("tr", element("th", name), ...cells.map((cell) => element("td", cell))),
  );
  const head = heading ? [element("tr", ...heading.map((cell) => element("th", cell)))] : [];
  return element("div.scrolls", element("table", ...head, ...body));
}

const list = (numbers) => `[${numbers.join(", ")}]`;
const product = (numbers) => numbers.reduce((a, b) => a * b, 1);
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** A mistake in what the reader typed. */
class Refusal extends Error {}

function refuseUnless(condition, message) {
  if (!condition) throw new Refusal(message);
}

/** Reads `2, 3` or `[2, 3]`. */
function integers(text, what) {
  const words = text.split(/[\s,[\]()]+/).filter(Boolean);
  const areIntegers = words.every((word) => /^-?\d{1,6}$/.test(word));
  refuseUnless(areIntegers, `Write ${what} as whole numbers below a million, such as 2, 3.`);
  return words.map(Number);
}

/** The number of elements, if each size of 0 counts as 1, as it does for strides. */
const extent = (sizes) => product(sizes.map((size) => Math.max(size, 1)));

/** The strides of a dense tensor whose dimensions lie in `order`, fastest first. */
function denseStrides(sizes, order = range(sizes.length).reverse()) {
  const strides = [];
  order.forEach((dim, at) => (strides[dim] = extent(order.slice(0, at).map((it) => sizes[it]))));
  return strides;
}

/** Refuses sizes that no tensor has, or that would take too long to draw. */
function checkSizes(sizes, mostElements) {
  refuseUnless(sizes.every((size) => size >= 0), `A size cannot be negative, as in ${list(sizes)}.`);
  refuseUnless(
    sizes.length <= 6 && extent(sizes) <= mostElements,
    `This explorer takes up to 6 dimensions and ${mostElements.toLocaleString("en")} elements. ` +
      "For this limit, a size of 0 counts as 1.",
  );
}

/** Fills the explorers of this name with `controls()`, and calls `draw` whenever one changes. */
function explorer(name, controls, draw) {
  for (const root of document.querySelectorAll(`[data-explorer="${name}"]`)) {
    const view = element("div.view");
    view.setAttribute("aria-live", "polite");
    const form = element("form", element("div.controls", ...controls()), view);
    const redraw = () => {
      try {
        view.replaceChildren(...draw(Object.fromEntries(new FormData(form)), form));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        view.replaceChildren(element("p.refusal", error.message));
      }
    };
    form.addEventListener("input", redraw);
    // After Back, the browser puts the reader's input into the fields again, with no input event.
    addEventListener("pageshow", () => setTimeout(redraw));
    form.addEventListener("submit", (event) => event.preventDefault());
    // The book would turn the page at an arrow key.
    form.addEventListener("keydown", (event) => event.stopPropagation());
    root.replaceChildren(form);
    redraw();
  }
}
