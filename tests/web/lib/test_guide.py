"""The examples of docs/javascript.md, as they stand there, in a browser."""

import re
from pathlib import Path

from playwright.sync_api import expect

GUIDE = (Path(__file__).parents[3] / "docs" / "javascript.md").read_text()
OUR_ENGINE, OWN_MOTION, REPLAY = re.findall(r"```js\n(.*?)```", GUIDE, re.DOTALL)
MOST_PRESSES = 200
PAGE = '<link rel="icon" href="data:,"><script type="module" src="/example.js"></script><body>'


def page_with(visit, example):
    page = visit("about:blank")
    page.context.route("**/example", lambda to: to.fulfill(body=PAGE, content_type="text/html"))
    page.context.route(
        "**/example.js", lambda to: to.fulfill(body=example, content_type="text/javascript")
    )
    return page


def printed_by(visit, example):
    page = page_with(visit, example)
    with page.expect_console_message() as printed:
        page.goto("/example")
    return printed.value.text


def test_our_engine_plays_on_in_a_second_tab(visit):
    first = page_with(visit, OUR_ENGINE)
    first.goto("/example")
    expect(first.locator("pre")).to_contain_text("playing")
    first.keyboard.press("Space")
    expect(first.locator("pre")).not_to_contain_text(" 0 pairs")

    second = first.context.new_page()
    with first.expect_console_message() as closed:
        second.goto("/example")
    assert closed.value.text == "TAKEN_OVER"
    expect(second.locator("pre")).to_contain_text(re.compile(r"paused, [1-9]"))

    printed = []
    second.on("console", lambda message: printed.append(message.text))
    for _ in range(MOST_PRESSES):
        if not printed:
            second.keyboard.press("Space", delay=150)
    assert printed == ["VERIFIED"]


def test_own_motion(visit):
    assert printed_by(visit, OWN_MOTION) == "VERIFIED"


def test_replay(visit):
    assert f"// {printed_by(visit, REPLAY)}\n" in REPLAY
