// An excerpt from inside a function keeps its indentation when it is included. Take that off.
for (const code of document.querySelectorAll("pre > code:not(.language-text)")) {
  const indents = code.textContent.match(/^ *(?=\S)/gm) ?? [""];
  const shared = Math.min(...indents.map((indent) => indent.length));
  if (shared > 0) {
    code.innerHTML = code.innerHTML.replace(new RegExp(`^ {${shared}}`, "gm"), "");
  }
}

// Short code in a sentence, such as [2, 3], is hard to read once it is broken across lines.
for (const code of document.querySelectorAll(":not(pre) > code")) {
  if (code.textContent.length <= 18) {
    code.style.whiteSpace = "nowrap";
  }
}

// On a phone, one long name or path would crush a table's other columns. Let it break at its joints.
if (matchMedia("(max-width: 500px)").matches) {
  const joints = /\w(\/|::|_+)(?=\w)|[a-z]{4}(?=[A-Z]|\.\w{5})|\)\??(?=\.)/g;
  for (const name of document.querySelectorAll("table :is(code, a)")) {
    if (name.children.length === 0 && name.textContent.length > 18) {
      name.innerHTML = name.innerHTML.replace(joints, "$&<wbr>");
    }
  }
}

// A browser breaks a line after any hyphen, which would part an option from its dashes.
for (const code of document.querySelectorAll(":not(pre) > code")) {
  code.innerHTML = code.innerHTML.replace(/--\w[\w-]*|-&gt;/g, '<span class="whole">$&</span>');
}

// A phone shows no scroll bar, so mark each listing that goes on to the right.
for (const code of document.querySelectorAll("pre > code")) {
  const mark = () =>
    code.classList.toggle("goes-on", code.scrollLeft + code.clientWidth < code.scrollWidth - 2);
  code.addEventListener("scroll", mark);
  new ResizeObserver(mark).observe(code);
}

// Pin the first column of a table that scrolls, unless that would leave too little room for the rest.
for (const wrapper of document.querySelectorAll(".table-wrapper")) {
  const pin = () => {
    const scrolls = wrapper.scrollWidth > wrapper.clientWidth;
    const isNarrow = wrapper.querySelector("th, td").offsetWidth < 0.6 * wrapper.clientWidth;
    wrapper.classList.toggle("pinned", scrolls && isNarrow);
  };
  const observer = new ResizeObserver(pin);
  observer.observe(wrapper);
  observer.observe(wrapper.querySelector("table"));
}
