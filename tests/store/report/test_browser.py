"""The report in headless Chromium: wide, narrow, dark, printed and by keyboard."""

import shutil

import polars as pl
import pytest

from tests.store.report.made_up import FINE, report, reviews

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = '"><img src=x><b id=bold>'
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
# The lowest contrast of any text, line of a chart, or bar with what lies behind it.
CONTRAST = """() => {
    const light = colour => {
        const [r, g, b] = colour.match(/[\\d.]+/g).map(each => (each / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const isPrinted = matchMedia("print").matches;
    const inks = {"p, a, b, small, h2 span, footer, mark": "color", "text": "fill",
        "path, circle": "stroke", ".bar": "borderTopColor"};
    return Math.min(...Object.entries(inks).flatMap(([selector, property]) =>
        [...document.querySelectorAll(selector)].map(each => {
            const behind = getComputedStyle(each.closest("mark, body")).backgroundColor;
            const paper = light(isPrinted ? "255 255 255" : behind);
            const ink = light(getComputedStyle(each)[property]);
            return Math.max(ink / paper, paper / ink);
        })));
}"""


@pytest.fixture(scope="module")
def tab():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page()


@pytest.fixture
def show(tab, tmp_path):
    def show(page, width=1200, media="screen", color_scheme="light", forced_colors="none"):
        (path := tmp_path / "report.html").write_text(page.html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(media=media, color_scheme=color_scheme, forced_colors=forced_colors)
        tab.goto(path.as_uri())
        return tab

    return show


def test_the_first_screen_has_the_verdict_the_fix_and_the_charts_values(show, fallen):
    tab = show(fallen)
    assert tab.get_by_role("main").get_by_role("heading").first.inner_text().startswith("Worse")
    for part in (tab.get_by_text("The fix worth most"), tab.locator("#verdict .counts")):
        assert part.bounding_box()["y"] < 780
    assert tab.locator("#verdict svg text", has_text="3.1").first.is_visible()
    assert not tab.locator(".page:visible").count()


def test_on_a_phone_nothing_runs_off_the_side_and_users_text_is_text(show):
    name = MARKUP + "W" * 200
    dense = reviews("01-01", "12-31", FINE * 9, name, f"slow wifi {MARKUP}", every=3)
    tab = show(report(dense, dense.with_columns(item=pl.lit("فندق\u202e"))), width=320)
    assert tab.evaluate(OVERFLOW) == 0
    latest = tab.locator("#verdict circle").last.bounding_box()
    assert 0 < latest["x"] < 320
    tab.locator(".items a", has_text=MARKUP).click()
    assert MARKUP in tab.locator(".page:visible blockquote").first.inner_text()
    assert tab.evaluate(OVERFLOW) == 0
    assert not tab.locator("img, #bold").count()


@pytest.mark.parametrize(
    ("look", "paper"),
    [
        ({}, "rgb(255, 255, 255)"),
        ({"color_scheme": "dark"}, "rgb(21, 25, 30)"),
        ({"color_scheme": "dark", "forced_colors": "active"}, "rgb(0, 0, 0)"),
        ({"color_scheme": "dark", "media": "print", "width": 700}, "rgb(255, 255, 255)"),
    ],
)
def test_text_and_charts_can_be_seen(show, fallen, look, paper):
    tab = show(fallen, **look)
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == paper
    assert tab.evaluate(CONTRAST) >= 4.5
    assert tab.locator("#verdict .chart").evaluate("each => each.scrollWidth <= each.clientWidth")


def test_printed_it_is_a_few_pages_without_the_lists_of_reviews(show, fallen):
    assert 1 <= show(fallen, media="print").pdf().count(b"/Type /Page\n") <= 3


def test_the_keyboard_goes_from_a_claim_to_its_reviews_and_back(show, fallen):
    tab = show(fallen)

    def follow(text):
        for _ in range(20):
            tab.keyboard.press("Tab")
            if (focused := tab.locator(":focus")).inner_text() == text:
                assert focused.evaluate("each => getComputedStyle(each).outlineStyle") == "solid"
                return tab.keyboard.press("Enter")
        pytest.fail(f"Tab never reached {text}")

    follow("noise")
    assert tab.locator("h2:visible").all_inner_texts() == ["Complaints: noise"]
    assert tab.locator("blockquote:visible mark").count() == 25
    follow("Astoria")
    assert tab.locator("h2:visible").all_inner_texts() == ["Astoria"]
    follow("Back to the report")
    assert tab.locator("#verdict").is_visible()
