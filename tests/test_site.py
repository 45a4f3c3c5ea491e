"""The site builds with no dataset, and works in a browser."""

import re
import shutil
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from commands import edubook, succeeded
from playwright.sync_api import expect, sync_playwright
from servers import serving

from edubook.chapters import Chapter, published_chapters
from edubook.claims.headlines import read_headlines
from edubook.display import theme
from edubook.display.numbers import figure
from edubook.results import Results

pytestmark = pytest.mark.xdist_group("site")
PHONE = {"width": 390, "height": 800}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET += ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
LEAST_LABEL = 11  # pixels
FAULTS = Path(__file__).with_name("page_faults.js").read_text("utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    succeeded(edubook("build", "--out", out))
    return out


@pytest.fixture(scope="module")
def papers():
    return read_headlines(Chapter("fdpn").results.parent)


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


def test_the_front_page_comes_from_the_result_files(site, papers):
    front = (site / "book" / "index.html").read_text("utf-8")
    assert all(f"notebooks/{chapter.name}.html" in front for chapter in published_chapters())
    assert "(not run)" not in front
    for paper, card in zip(papers, front.split('"paper-card"')[1:], strict=True):
        row = paper.results.verdicts.set_index("claim").loc[paper.ledger.headline]
        assert re.search(r'class="verdict ([\w-]+)', card)[1] == row["verdict"].replace(" ", "-")
        assert not paper.claimed or f"<strong>{figure(row['reproduced'])}<" in card


def test_the_front_page_types_no_result():
    source = (Path(__file__).parents[1] / "book" / "index.md").read_text("utf-8")
    assert not re.findall(r"\d\.\d", source)


def test_each_papers_chapter_links_to_the_rule(site, papers):
    for paper in papers:
        page = (site / "notebooks" / f"{paper.chapter.name}.html").read_text("utf-8")
        assert "book/verdicts.html" in page.partition("<article")[2].partition("</article")[0]


def test_every_claim_can_be_downloaded(site, papers):
    file = site / "book" / "claims.csv"
    assert file.read_bytes().startswith(b"\xef\xbb\xbf")  # or Excel misreads the dashes
    rows = pd.read_csv(file, dtype=str, keep_default_na=False)
    published = pd.concat(paper.results.verdicts for paper in papers)
    for column in ("claim", "claimed", "verdict"):
        assert list(rows[column]) == list(published[column])


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("The browser tests need chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@contextmanager
def phone(browser, site, **options):
    """A page, which fails its test if a request leaves the site or a script logs an error."""
    wrong = []
    with (
        serving(site) as address,
        browser.new_context(base_url=address, viewport=PHONE, **options) as context,
    ):
        page = context.new_page()
        page.on("request", lambda r: r.url.startswith((address, "data:")) or wrong.append(r.url))
        page.on("pageerror", lambda error: wrong.append((page.url, error.message)))
        page.on(
            "console", lambda said: said.type == "error" and wrong.append((page.url, said.text))
        )
        yield page
    assert wrong == []


@pytest.fixture
def page(browser, site):
    with phone(browser, site, reduced_motion="reduce") as page:
        yield page


def test_no_page_has_a_fault_on_a_phone_with_every_fold_open(page, site):
    smallest, found = int(LEAST_LABEL * theme.WIDTH * 72 / theme.FONT_SIZE), {}
    for file in pages(site):
        page.goto(file.relative_to(site).as_posix())
        expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0, timeout=30_000)
        faults = page.evaluate(FAULTS, smallest)
        found |= {(file.name, kind): where for kind, where in faults.items() if where}
    assert not found, found


def test_the_menus_show_the_current_page_and_close_after_a_tap(page):
    page.goto("book/index.html")
    link = page.locator("nav.bd-links a", has_text="Glossary")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").first.click()
    link.click()
    expect(page.locator("article h1").last).to_contain_text("Glossary")
    page.locator("button.primary-toggle:visible").first.click()
    expect(link).to_be_in_viewport()

    page.goto("book/primer.html")
    page.locator("button.secondary-toggle:visible").first.click()
    page.locator("dialog[open]").get_by_role("link", name="The leak").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("article h2", has_text="The leak")).to_be_in_viewport()

    page.set_viewport_size({"width": 1280, "height": 600})
    for name in ("primer", "references", "primer"):
        page.goto(f"book/{name}.html")
        expect(page.locator("nav.bd-links a.current")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("word", "result"),
    [("leakage", "A primer"), ("SMOTE", "HybridStackNet"), ("denominator", "Do the numbers agree")],
)  # the last is only in a solution
def test_a_search_result_opens_at_its_highlighted_match(page, word, result):
    page.goto(f"search.html?q={word}")
    page.locator("#search-results a", has_text=result).first.click()
    expect(page.locator("article .highlighted:visible").first).to_be_in_viewport()
    expect(page.locator(".toggle-hidden .highlighted")).to_have_count(0)


def test_each_count_on_a_card_opens_its_rows(page):
    page.goto("book/index.html")
    links = page.locator(".tally a")
    counts = links.evaluate_all("all => all.map(a => [a.href, +a.innerText.match(/\\d+/)])")
    for address, count in counts[:: len(counts) // 4]:
        page.goto(address)
        expect(page.locator("tbody tr:visible")).to_have_count(count)
    page.get_by_role("button", name="Start again").click()
    expect(page.locator("tbody tr:visible")).to_have_count(sum(count for _, count in counts))


def test_the_claims_can_be_searched_linked_to_and_printed(page, papers):
    page.goto("book/claims.html")
    rows, total = page.locator("tbody tr:visible"), sum(len(p.results.verdicts) for p in papers)
    assert len(set(rows.evaluate_all("all => all.map(row => row.id)"))) == total
    page.emulate_media(media="print")
    expect(rows).to_have_count(total)
    page.emulate_media(media="screen")
    page.get_by_label("Words in").press_sequentially("kappa SVM")
    expect(rows).to_have_count(1)
    page.keyboard.press("Enter")
    page.reload()
    rows.get_by_label("Link to this claim").click()
    expect(rows).to_have_count(total)
    expect(page.locator("tr:target")).to_contain_text("SVM")
    expect(page.locator("tr:target")).to_be_in_viewport()


def test_flipping_a_choice_lights_the_readings_that_were_run(page, papers):
    with_readings = [paper for paper in papers if not paper.ledger.stand_in]
    for paper in with_readings:
        page.goto(f"notebooks/{paper.chapter.name}.html#reach-the-claim")
        box, table = page.locator("#reach-the-claim"), paper.readings.table
        expect(box).to_be_in_viewport()
        for choice in paper.readings.choices:
            box.locator(f"[name={choice.choice}]").first.press(
                "ArrowRight"
            )  # to the primary option
            table = table[table[choice.choice] == table[choice.choice].iloc[0]]
            expect(box.locator(".dot:not(.off)")).to_have_count(len(table))
        expect(box.locator(".first strong:visible")).to_have_text(figure(table["value"].item()))
        if box.locator(".empty").count():
            box.locator(".empty").first.check()
            expect(box.locator(".first strong:visible")).to_contain_text("did not run")


def test_the_tutors_list_follows_the_week_and_the_share(page):
    page.goto("notebooks/early_warning.html#tutors-list")
    box, scores = (
        page.locator("#tutors-list"),
        Results.read(Chapter("early_warning").results).scores,
    )
    found = box.locator(".crowd:visible .found i")
    right = scores.query("model == 'Our blend' and metric == 'called who are at risk'")["value"]
    expect(found).to_have_count(round(10 * right.iloc[0]))
    box.get_by_label("Week 8").check()
    box.get_by_label("How many").press("End")
    expect(box.locator("[data-when]:visible")).to_contain_text("after week 8, you call the 50")
    expect(box.locator(".crowd:visible i")).to_have_count(100)
    assert found.count() + box.locator(".crowd:visible .needless i").count() == 50


def test_without_scripts_the_plain_figure_and_table_remain(browser, site, papers):
    with phone(browser, site, java_script_enabled=False) as page:
        page.goto("book/claims.html")
        assert page.locator("tbody tr:visible").count() == sum(
            len(p.results.verdicts) for p in papers
        )
        assert page.locator("article input:visible").count() == 0
        page.goto("notebooks/hybridstacknet.html")
        assert page.locator(".cell_output:has(#reach-the-claim) img").is_visible()
        assert not page.locator("#reach-the-claim").is_visible()


def test_tables_follow_the_dark_theme_and_figures_keep_their_white_ground(page, site):
    from matplotlib.image import imread

    page.emulate_media(color_scheme="dark")
    page.goto("notebooks/hybridstacknet.html")
    colour = page.locator("table.edubook td").first.evaluate("each => getComputedStyle(each).color")
    assert min(map(int, colour[4:-1].split(","))) > 180
    assert all(imread(file)[0, 0].min() == 1 for file in (site / "_images").glob("*.png"))
