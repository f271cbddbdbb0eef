import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lib.book.downloads import standalone
from lib.course.handout import LINK_INTO_BOOK
from tests.browser import driver


def test_the_site_works_under_a_sub_path(new_page, site):
    with driver.served(site) as server:
        page = new_page(server.home)
        page.goto(server.home)
        expect(page.locator(".explorer .picture")).to_be_in_viewport(ratio=1)
        page.locator(".picture").get_by_role("link", name="5. Ward").press("Enter")
        page.wait_for_url("**/05-ward.html")
        driver.wait_until_ready(page)
        assert page.locator("mjx-container").count() > 50
        page.goto(f"{server.home}search.html?q=witness")
        expect(page.locator("#search-results")).to_contain_text("Density reachability")
        page.close()  # while there is still a server to answer it


@pytest.mark.parametrize("source", driver.PAGES, ids=lambda path: path.stem)
def test_links_lead_somewhere_and_one_is_the_source(site, source):
    page = driver.built(source.name)
    links = BeautifulSoup(page.read_text(), "html.parser").select("a[href]")
    targets = {re.split("[?#]", link["href"])[0] for link in links} - {""}
    local = [page.parent / target for target in targets if ":" not in target]
    assert [path for path in local if not path.exists()] == []
    (download,) = [path for path in local if path.name == source.name]
    if source.suffix == ".md":
        assert download.read_bytes() == source.read_bytes()
        return
    notice, install, *cells = nbformat.read(download, as_version=4).cells
    (wheel,) = site.glob("downloads/*.whl")
    assert wheel.name in notice.source and wheel.name in install.source
    originals = nbformat.read(source, as_version=4).cells
    for cell, original in zip(cells, originals, strict=True):
        assert cell == original or LINK_INTO_BOOK.search(original.source)
        assert not re.search(r"\]\((?!https?:|#)", cell.source) or cell.cell_type == "code"


def test_the_front_page_offers_the_wheel_and_the_source(site):
    page = driver.built("index")
    links = BeautifulSoup(page.read_text(), "html.parser").select("#getting-the-code a.download")
    offered = sorted((page.parent / link["href"]).resolve() for link in links)
    assert offered == sorted(site.resolve().glob("downloads/*")) and len(offered) == 2


def test_the_links_of_a_downloaded_notebook_lead_into_the_site(site):
    links = set()
    for path in driver.NOTEBOOKS:
        for cell in standalone(path, driver.ROOT, "https://book.example/a/", []).cells:
            links |= set(re.findall(r"\(https://book\.example/a/([^#)]+)#?(.*?)\)", cell.source))
    assert len(links) > 20
    for page, anchor in links:
        html = (site / page).read_text("utf-8")
        assert not anchor or f'id="{anchor}"' in html, (page, anchor)


def test_dois_are_links(site):
    page = BeautifulSoup(driver.built("bibliography").read_text("utf-8"), "html.parser")
    assert page.select('a[href="https://doi.org/10.1007/978-3-642-37456-2_14"]')
    assert all(text.find_parent("a") for text in page.find_all(string=re.compile(r"10\.\d{4,}/")))


@pytest.mark.parametrize("query", ["Lance Williams", "core distances"])
def test_search_leads_to_the_section_and_typesets_its_maths(browser, site, query):
    with driver.watched_page(browser, site.as_uri()) as page:
        page.goto(f"{site.as_uri()}/search.html?q={query}")
        expect(page.locator(".search-summary")).to_contain_text("finished")
        driver.wait_until_ready(page)
        results = page.locator("#search-results")
        assert "\\" not in results.inner_text() and results.locator("mjx-container").count()
        links = results.locator("li > a").evaluate_all("links => links.map(link => link.href)")
        assert all("#" in link for link in links) and len(set(links)) == len(links)
        results.locator("li:has(.context .highlighted) > a").first.click()
        heading = page.locator("section:target > :is(h2, h3)")
        driver.wait_until_ready(page)
        expect(heading).to_be_in_viewport()
        assert query.split()[0].lower() in heading.locator("..").text_content().lower()
        assert page.problems == []
