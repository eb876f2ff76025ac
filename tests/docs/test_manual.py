import os
import re
import unittest

import samples
from samples import FENCED, PAGES, README, REPOSITORY


def prose_of(page):
    return FENCED.sub("", page.read_text())


def links_of(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", prose_of(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file if file else page).resolve(), anchor


def pages_linked_from(page):
    return {target for target, _ in links_of(page)} & set(PAGES)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class RunTest(samples.SampleTest):
    def test_every_sample_runs(self):
        needs = {"", "python"} if os.environ["MEMPLAN_HAS_MODULE"] == "true" else {""}
        self.assertGreater(self.run_pages(needs), 20)


class ShapeTest(unittest.TestCase):
    def test_no_sample_escapes_the_run(self):
        for page in PAGES:
            self.assertNotRegex(prose_of(page), r"\n\n    \S|```", page)
            for sample in samples.samples_of(page):
                self.assertIn(sample.need, ("", "python", "torch", "slow"), page)

    def test_every_page_with_a_slow_sample_has_a_slow_test(self):
        slow_tests = (REPOSITORY / "tests/docs/test_slow_samples.py").read_text()
        tested = {REPOSITORY / name for name in re.findall(r'run_page\("(.*)"', slow_tests)}
        slow = {page for page in PAGES for each in samples.samples_of(page) if each.need == "slow"}
        self.assertEqual(slow, tested)

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for target, anchor in links_of(page):
                self.assertTrue(target.exists(), f"{page} links to {target}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), f"{page} links to {target}")

    def test_the_readme_links_to_every_page_of_the_manual(self):
        manual = {page for page in PAGES if page.is_relative_to(REPOSITORY / "docs")}
        self.assertEqual(manual - pages_linked_from(README), set())

    def test_every_other_page_is_reachable_from_the_readme(self):
        reached, fresh = set(), {README}
        while fresh:
            reached |= fresh
            fresh = set().union(*map(pages_linked_from, fresh)) - reached
        self.assertEqual(set(PAGES) - reached, set())
