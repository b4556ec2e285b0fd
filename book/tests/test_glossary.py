"""Each entry of the glossary leads to a section that uses its term."""

import re
from pathlib import Path

GLOSSARY = Path(__file__).resolve().parents[1] / "src/reference/glossary.md"
ENTRY = re.compile(r"\| (.+?) \| .+ \| \[(\w+)\]\(\.\./(.+?)\.md(?:#(.+))?\) \|")


def entries():
    rows = [line for line in GLOSSARY.read_text().splitlines() if line.startswith("|")][2:]
    assert rows and [row for row in rows if not ENTRY.fullmatch(row)] == []
    return [ENTRY.fullmatch(row).groups() for row in rows]


def section(html, anchor):
    """The text from a heading to the next of its level or above. With no anchor, the page's."""
    html = html[html.index("<main>") : html.index("</main>")]
    if anchor:
        heading = re.search(rf'<h(\d) id="{re.escape(anchor)}"', html)
        if heading is None:
            return ""
        html = re.split(f"<h[1-{heading[1]}] ", html[heading.end() :])[0].partition(">")[2]
    return re.sub(r"<[^>]*>", "", html).lower()


def stems(term):
    """The start of each word, so that "numerically stable" counts for "Numerical stability"."""
    return [word[: max(4, len(word) // 2)] for word in re.findall(r"\w+", term.lower())]


def test_each_link_leads_to_a_section_that_uses_the_term(site):
    wrong = []
    for term, _, page, anchor in entries():
        path = site / f"{page}.html"
        text = section(path.read_text(), anchor) if path.exists() else ""
        if not all(stem in text for stem in stems(term)):
            wrong.append(f"{term}: {page}.md#{anchor}")
    assert not wrong, "\n".join(wrong)


def test_each_link_has_the_number_of_its_chapter():
    for term, number, page, _ in entries():
        if number.isdigit() or page.startswith("chapters/"):
            assert page.startswith(f"chapters/{int(number):02}-"), term


def test_each_term_has_one_entry():
    terms = [term.lower() for term, *_ in entries()]
    assert [term for term in terms if terms.count(term) > 1] == []
