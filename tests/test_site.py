"""The site builds with no dataset, and works in a browser."""

import shutil
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from commands import edubook, succeeded
from playwright.sync_api import expect, sync_playwright
from servers import serving

from edubook.chapters import published_chapters
from edubook.claims.ledger import load_ledger
from edubook.display.numbers import figure
from edubook.results import Results

pytestmark = pytest.mark.xdist_group("site")
PHONE = {"width": 390, "height": 800}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    succeeded(edubook("build", "--out", out))
    return out


def pages(site):
    return sorted([*site.glob("book/**/*.html"), *site.glob("notebooks/*.html")])


class Elements(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.found = []
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_no_link_or_image_is_broken_and_every_figure_has_alt_text(site):
    for file in pages(site):
        for tag, attributes in Elements(file).found:
            address = urlsplit(attributes.get("href") or attributes.get("src") or "")
            if address.path and not address.scheme:
                assert (file.parent / unquote(address.path)).exists(), (file.name, address.path)
            if tag == "img":
                assert " " in attributes["alt"], (file.name, address.path)


def test_the_front_page_and_the_list_of_claims_come_from_the_result_files(site):
    front, claims = (
        (site / "book" / name).read_text("utf-8") for name in ("index.html", "claims.html")
    )
    total = 0
    for chapter in published_chapters():
        assert f"notebooks/{chapter.name}.html" in front
        if ledger := load_ledger(chapter.name):
            verdicts = Results.read(chapter.results).verdicts.set_index("claim")
            total += len(verdicts)
            if ledger.claim(ledger.headline).kind == "number":
                assert f"<strong>{figure(verdicts['reproduced'][ledger.headline])}<" in front
    assert claims.count("<tr><td>") == total > 0


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, site):
    """A phone-sized page that fails its test if any request leaves the site."""
    outside = []
    with serving(site) as address, browser.new_context(base_url=address, viewport=PHONE) as context:
        context.route(
            lambda url: not url.startswith(address),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield context.new_page()
    assert outside == []


def test_every_page_fits_a_phone_and_renders_its_mathematics(page, site):
    for file in pages(site):
        page.goto(file.relative_to(site).as_posix())
        expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0, timeout=30_000)
        assert page.locator("mjx-merror").count() == 0, file.name
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], file.name


def test_the_phone_menu_opens(page):
    page.goto("book/index.html")
    link = page.locator("nav.bd-links a", has_text="Glossary")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").first.click()
    link.click()
    expect(page.locator("article h1").last).to_contain_text("Glossary")


def test_search_finds_smote(page):
    page.goto("search.html?q=SMOTE")
    expect(page.locator("#search-results")).to_contain_text("HybridStackNet", timeout=30_000)


def test_tables_follow_the_dark_theme_and_figures_keep_their_white_ground(page, site):
    from matplotlib.image import imread

    page.emulate_media(color_scheme="dark")
    page.goto("notebooks/hybridstacknet.html")
    colour = page.locator("table.edubook td").first.evaluate("each => getComputedStyle(each).color")
    assert min(map(int, colour[4:-1].split(","))) > 180
    assert all(imread(file)[0, 0].min() == 1 for file in (site / "_images").glob("*.png"))
