"""Uses the report's page as a person would, in headless Chromium."""

import json
import unittest

from browser import start_browser, webdriver
from harness import REPOSITORY, ProgramTest
from test_memories import TWO_MEMORIES
from test_peak import SIZES, decoder
from test_shapes import JOINED, TRAILING

BLOCK = REPOSITORY / "graphs" / "block.yaml"

# Where the page puts a column and an offset, in the window and on the canvas.
LOCATE = """
const [column, offset] = arguments;
const {canvas, map} = panels[0];
const [x, y] = [map.x(column), map.y(offset)].map(Math.round);
const corner = canvas.getBoundingClientRect();
"""

# A copy is read, because reading one canvas often makes the browser warn.
COLOUR = """
const copy = new OffscreenCanvas(1, 1).getContext("2d");
copy.drawImage(canvas, -x, -y);
const [red, green, blue] = copy.getImageData(0, 0, 1, 1).data;
return "#" + [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
"""


class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def open_report(self, *arguments, command="report"):
        self.memplan(command, *arguments, "-o", "page.html")
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get((self.folder / "page.html").as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        events = [json.loads(e["message"])["message"] for e in self.browser.get_log("performance")]
        requests = [
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual(requests, [(self.folder / "page.html").as_uri()])

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def evaluate(self, script, *arguments):
        """Runs a script once the page has drawn all that it was asked to."""
        self.browser.execute_async_script("requestAnimationFrame(arguments[0])")
        return self.browser.execute_script(script, *arguments)

    def colour_at(self, column, offset):
        return self.evaluate(LOCATE + COLOUR, column, offset)

    def theme_colour(self, name):
        script = "return getComputedStyle(document.body).getPropertyValue(arguments[0])"
        return self.evaluate(script, f"--{name}").strip()

    def hover(self, column, offset):
        x, y = self.evaluate(LOCATE + "return [corner.x + x, corner.y + y]", column, offset)
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(int(x), int(y))
        actions.perform()
        return self.evaluate("const tip = byId('tooltip'); return tip.hidden ? '' : tip.innerText")

    def visible_columns(self):
        return self.evaluate("return viewport.time.length")

    def test_reruns_are_marked_and_their_cost_is_drawn(self):
        self.open_report(REPOSITORY / "graphs/skip.yaml", "--recompute", "--capacity", "11KiB")
        bottom = self.evaluate("return panels[0].graph.tensors.at(-1).bottom")
        self.assertEqual(self.colour_at(5.5, bottom + 512), self.theme_colour("recomputed"))
        self.assertIn("made again by a rerun of embed", self.hover(5.5, bottom + 512))
        self.assert_mentions(self.find("#tradeoff").text, "11.00 KiB for 5.00%", "no rerun")
        self.open_block()
        self.assertFalse(self.find("#tradeoff").is_displayed())

    def test_an_overlap_takes_over_its_input_in_the_middle_of_its_operator(self):
        self.write("trailing.yaml", TRAILING)
        self.open_report("trailing.yaml", "--inputs", "reuse")
        self.assertEqual(self.colour_at(0.1, 3000), self.theme_colour("input"))
        self.assertEqual(self.colour_at(0.9, 3000), self.theme_colour("output"))
        self.assertIn("written in order over x", self.hover(0.25, 200))
        self.assertNotIn("in order", self.hover(0.75, 4400))

    def test_a_part_is_drawn_on_its_whole(self):
        self.write("joined.yaml", JOINED)
        self.open_report("joined.yaml")
        bottom = self.evaluate("return panels[0].graph.tensors.find((t) => t.name == 'b').bottom")
        self.assertEqual(self.colour_at(2.9, bottom + 200), self.theme_colour("slice"))
        self.assertIn("a slice of both", self.hover(2.9, bottom + 200))

    def test_each_memory_has_a_map_of_its_own(self):
        self.open_report("chain.yaml", *TWO_MEMORIES, "--reserve", "sram:0:256")
        captions = self.browser.find_elements("css selector", "figcaption")
        self.assertEqual(len(captions), 2)
        self.assertIn("sram: 768 B of 1.00 KiB", captions[0].text)
        self.assertIn("2.00 KiB of traffic outside sram", self.find("#summary").text)
        self.assertEqual(self.colour_at(1.5, 30), self.theme_colour("grid"))
        self.assertNotIn("hidden", self.hover(0.5, 300))
        self.find("#search").send_keys("hidden", webdriver.Keys.ENTER)
        self.assertEqual(self.find("#matches").text, "1 match")
        self.assertEqual(self.evaluate("return panels.map((each) => each.matches.length)"), [0, 1])

    def open_block(self):
        """Returns an offset inside each tensor."""
        self.memplan("plan", BLOCK, "-o", "plan.json")
        self.open_report("plan.json")
        tensors = self.read_json("plan.json")["graphs"][0]["tensors"]
        return {tensor["name"]: tensor["offset"] + tensor["bytes"] / 4 for tensor in tensors}

    def test_it_draws_in_both_themes(self):
        inside = self.open_block()
        first = self.colour_at(1.5, inside["x"])
        self.assertEqual(first, self.theme_colour("input"))
        self.find("#theme").click()
        self.assertEqual(self.colour_at(1.5, inside["x"]), self.theme_colour("input"))
        self.assertNotEqual(self.theme_colour("input"), first)

    def test_hover_names_a_tensor_and_its_aliases(self):
        inside = self.open_block()
        self.assert_mentions(self.hover(0.5, inside["features"]), "features", "6422528 bytes")
        self.assertIn("in place over features", self.hover(1.75, inside["normal"]))
        self.assertIn("a view of normal", self.hover(3, inside["flat"]))

    def test_search_marks_matches_and_goes_to_them(self):
        inside = self.open_block()
        self.find("#search").send_keys("WORKSP")
        self.assertEqual(self.find("#matches").text, "1 match")
        self.assertEqual(self.colour_at(0.9, inside["conv:workspace"]), self.theme_colour("match"))
        self.find("#search").send_keys(webdriver.Keys.ENTER)
        self.assertEqual(self.evaluate("return panels[0].offset.length"), 5 * 1048576)

    def test_the_wheel_and_the_buttons_zoom(self):
        self.open_block()
        self.find("#zoom-in").click()
        self.assertEqual(self.visible_columns(), 2.5)
        self.find("#reset").click()
        self.assertEqual(self.visible_columns(), 5)
        self.evaluate("panels[0].canvas.dispatchEvent(new WheelEvent('wheel', {deltaY: -100}))")
        self.assertLess(self.visible_columns(), 5)

    def test_the_peak_says_who_needs_each_tensor(self):
        self.open_block()
        self.assert_mentions(self.find("#peak-summary").text, "mix", "12.25 MiB in 4 tensors")
        rows = self.evaluate(
            "return [...byId('residents').rows].map((r) => [...r.cells].map((c) => c.innerText))"
        )
        self.assertEqual(
            {row[0]: row[-1] for row in rows},
            {
                "normal": "mix",
                "x": "add, then the caller",
                "mixed": "add, then the caller",
                "statistics": "the next run",
            },
        )

    def cells_of(self, table):
        script = (
            "return [...byId(arguments[0]).rows].map((r) => [...r.cells].map((c) => c.innerText))"
        )
        return self.evaluate(script, table)

    def test_the_peak_is_grouped_and_a_group_lights_up(self):
        self.write("decoder.json", decoder())
        self.open_report("decoder.json", *SIZES)
        groups = {row[0]: row[3:] for row in self.cells_of("by-producer")}
        self.assertEqual(groups["cache present.*"], ["6", "batch × 4 × seq × 8", "f16"])
        self.assertEqual(self.cells_of("by-module")[1][0], "layers.*.attention")
        self.find("#by-producer button").click()
        self.assertEqual(self.find("#matches").text, "2 matches")
        column, offset = self.evaluate("const [t] = panels[0].matches; return [t.left, t.bottom]")
        self.assertEqual(self.colour_at(column + 0.5, offset + 9000), self.theme_colour("match"))
        self.assertIn("batch × 4 × seq × seq f16", self.hover(column + 0.5, offset + 9000))

    def test_a_stored_plan_is_grouped_by_what_it_records(self):
        self.write("decoder.json", decoder())
        self.memplan("plan", "decoder.json", *SIZES, "-o", "plan.json")
        self.open_report("plan.json")
        self.assert_mentions(self.find("#by-producer").text, "attention scores", "cache present.*")
        self.assertFalse(self.find("#by-module").is_displayed())

    def test_advice_has_a_table_of_its_own(self):
        self.open_report(REPOSITORY / "graphs/cnn.tflite", "--capacity", "40KiB", command="advise")
        self.assertEqual(self.cells_of("levers")[0][:2], ["--overlap-ops ADD,CONV_2D", "33.00 KiB"])
        self.assertIn("It fits with --overlap-ops", self.find("#verdict").text)
        self.open_block()
        self.assertFalse(self.find("#advice").is_displayed())

    def test_each_stream_has_a_lane(self):
        self.open_report(REPOSITORY / "graphs/two_streams.yaml")
        steps = self.evaluate("return panels[0].graph.steps")
        in_lane = """
        const [column, lane] = arguments;
        const {canvas, map} = panels[0];
        const x = Math.round(map.x(column));
        const y = canvas.clientHeight - 42 - laneHeight * (1.5 - lane);
        """
        for position, step in enumerate(steps):
            for lane in 0, 1:
                colour = self.evaluate(in_lane + COLOUR, position + 0.8, lane)
                self.assertEqual(colour == self.theme_colour("step"), lane == step["stream"])
        waiting = next(position for position, step in enumerate(steps) if step["waits"])
        self.assertIn("after waiting for", self.hover(waiting + 0.5, 100))

    def test_the_hungriest_bucket_comes_first_and_another_can_be_chosen(self):
        self.open_report("chain.yaml", "--dim", "batch=2,8,4")
        self.assertIn("batch=8", self.find("h1").text)
        self.find("#bucket option").click()
        self.assertIn("batch=2", self.find("h1").text)

    def test_names_stay_text(self):
        name = "</script><b>=1+1<!--"
        graph = {
            "name": name,
            "outputs": [name],
            "tensors": {name: {"bytes": 256}},
            "ops": [{"name": name, "out": [name]}],
        }
        self.write("names.json", json.dumps(graph))
        self.open_report("names.json")
        self.assertIn(name, self.hover(0.25, 100))
        for selector in ("h1", "#peak-summary", "#residents"):
            self.assertIn(name, self.find(selector).text)
        self.assertEqual(self.browser.find_elements("css selector", "b"), [])

    def test_huge_numbers_stay_exact(self):
        time, size = 2**60 + 1, 2**54 + 1
        self.write("huge.csv", f"id,lower,upper,size\na,0,1,1\nb,{time},{time + 1},{size}\n")
        self.open_report("huge.csv")
        self.assert_mentions(self.hover(2.5, size / 2), f"{size} bytes", f"[{time}, {time + 1})")

    def test_a_large_table_can_be_searched_and_hovered(self):
        rows = "".join(f"b{i},{i},{i + 3},64\n" for i in range(65000))
        self.write("large.csv", "id,lower,upper,size\n" + rows)
        self.open_report("large.csv")
        self.find("#search").send_keys("b54321", webdriver.Keys.ENTER)
        self.assertEqual(self.find("#matches").text, "1 match")
        offset = self.evaluate("return panels[0].matches[0].bottom")
        self.assertIn("b54321", self.hover(54322, offset + 32))
        self.assertLess(self.evaluate("return document.querySelectorAll('*').length"), 200)


if __name__ == "__main__":
    unittest.main()
