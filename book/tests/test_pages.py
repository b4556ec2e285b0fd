"""What must hold on every page of the book."""

from html.parser import HTMLParser
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect


class Anchors(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.targets = set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        self.targets += [attributes[name] for name in ("href", "src") if attributes.get(name)]


def pages(site):
    made_by_mdbook = ("404.html", "print.html", "toc.html")
    return sorted(path for path in site.rglob("*.html") if path.name not in made_by_mdbook)


def test_every_link_within_the_book_leads_somewhere(site):
    anchors = {path: Anchors(path) for path in site.rglob("*.html")}
    broken = []
    for path in pages(site):
        for target in anchors[path].targets:
            url = urlsplit(target)
            file = (path.parent / unquote(url.path)).resolve() if url.path else path
            is_found = file.exists() and (
                not url.fragment or unquote(url.fragment) in anchors[file].ids
            )
            if not url.scheme and not is_found:
                broken.append(f"{path.relative_to(site)}: {target}")
    assert broken == []


def test_every_chapter_has_a_figure(site):
    chapters = sorted((site / "chapters").glob("*.html"))
    assert chapters
    assert [path.name for path in chapters if "<figure>" not in path.read_text()] == []


# Code and tables may be wide, inside a box that scrolls.
STICKING_OUT = """() => {
  const scrolls = (node) => node.localName !== "main" &&
    (getComputedStyle(node).overflowX === "auto" || scrolls(node.parentElement));
  return [...document.querySelectorAll("main *")]
    .filter((node) => node.getBoundingClientRect().right > innerWidth + 1)
    .filter((node) => !scrolls(node.parentElement))
    .map((node) => node.outerHTML.slice(0, 80));
}"""


def test_every_page_opens_offline_and_fits_a_phone(site, page):
    too_wide = {}
    for path in pages(site):
        page.goto(path.as_uri())
        if found := page.evaluate(STICKING_OUT):
            too_wide[path.name] = found[0]
    assert too_wide == {}


def test_a_phone_shows_a_ratio_beside_the_name_of_its_row(site, page):
    page.goto((site / "manuals/performance.html").as_uri())
    expect(page.locator(".pinned").first).to_be_attached()
    tables = page.evaluate(
        """() => [...document.querySelectorAll("th")]
          .filter((heading) => heading.textContent.trim() === "Ratio")
          .map((heading) => {
            const wrapper = heading.closest(".table-wrapper");
            const box = (node) => node.getBoundingClientRect();
            wrapper.scrollLeft = box(heading).right - box(wrapper).right;
            const name = box(wrapper.querySelector("td"));
            return [box(wrapper).left, name.left + 1, name.right, box(heading).left];
          })"""
    )
    assert tables
    for edges in tables:
        assert all(left <= right + 1 for left, right in pairwise(edges)), edges


def test_a_listing_that_is_cut_has_a_shadow_until_its_end(site, page):
    page.goto((site / "chapters/04-views.html").as_uri())
    listings = page.locator("pre > code:visible")
    hidden = listings.evaluate_all("(all) => all.map((it) => it.scrollWidth - it.clientWidth)")
    cut, whole = listings.nth(hidden.index(max(hidden))), listings.nth(hidden.index(0))
    expect(cut).not_to_have_css("box-shadow", "none")
    expect(whole).to_have_css("box-shadow", "none")
    cut.evaluate("(code) => (code.scrollLeft = code.scrollWidth)")
    expect(cut).to_have_css("box-shadow", "none")


@pytest.mark.parametrize(
    "query, found",
    [
        ("subnormal", "Floating point"),
        ("FlashAttention", "a tile at a time"),
        ("version counter", "version counter"),
    ],
)
def test_search_works_offline(site, page, query, found):
    page.goto((site / "index.html").as_uri())
    page.get_by_role("button", name="Toggle Searchbar").click()
    page.get_by_role("searchbox").press_sequentially(query)
    expect(page.locator("#mdbook-searchresults")).to_contain_text(found)
