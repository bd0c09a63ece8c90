"""Every relative link in the README and in docs/ leads to a file, and to a heading in it."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them."""
    tokens = parsed(page)
    headings = [tokens[n + 1] for n, token in enumerate(tokens) if token.type == "heading_open"]
    titles = ["".join(part.content for part in heading.children) for heading in headings]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    parts = [part for token in parsed(page) for part in token.children or ()]
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        if "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The `run`, again\n\n[a](#the-run-again) [b](page.md#gone) ![c](gone.png)\n")
    assert list(broken_links(page)) == ["page.md#gone", "gone.png"]
