"""Time the panels from click to repaint, in JupyterLab in Chromium.

The clock is the browser's. It runs from the input event, through the kernel, to the end of the frame that shows
the change.
"""

import statistics

from tests.benchmarks.case import print_header, print_row
from tests.browser.harness import Tab, chromium, jupyter

TARGETS = {"bfi": 100, "spi": 300}  # milliseconds, at 25 and at 135 nodes
REPEATS = 7
# The browser starts a frame only once it has finished with the one before.
STOPWATCH = """(panel, [selector, changes]) => {
    window.elapsed = new Promise((resolve) => {
        let start;
        const begin = (event) => (start ??= event.timeStamp);
        for (const name of ["pointerup", "keydown"]) addEventListener(name, begin, { capture: true, once: true });
        const observer = new MutationObserver(() => {
            if (start === undefined) return;
            observer.disconnect();
            requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now() - start)));
        });
        observer.observe([...panel.querySelectorAll(selector)].filter((e) => e.checkVisibility()).at(-1), changes);
    });
}"""
PAINT = [".wb-network", {"attributeFilter": ["data-paints"]}]
CHOICE = [".wb-sheet:first-child > g:first-child", {"childList": True}]
TABLE = [".wb-table", {"childList": True}]
CARDS = [".wb-cards", {"childList": True, "subtree": True}]
SCATTER = [".widget-html-content:has(.wb-scatter)", {"childList": True}]


def median_time(panel, act, watched):
    times = []
    for repeat in range(REPEATS):
        panel.page.wait_for_timeout(300)  # the last repeat's work must not count toward this one
        panel.evaluate(STOPWATCH, watched)
        act(repeat)
        times.append(panel.page.evaluate("window.elapsed"))
    return statistics.median(times)


def timings(tab, name):
    tab.open("import workbench as wb", f"wb.ExplorePanel(wb.datasets.{name}())")
    panel, view = tab.page.locator(".wb-panel"), tab.network()
    edge = tab.value(f"wb.explore(wb.datasets.{name}()).to_frame().nlargest(1, 'weight').iloc[0, :2].tolist()")
    yield "click an edge", median_time(panel, lambda _: view.click_edge(*edge), CHOICE)
    slider = panel.get_by_role("slider", name="Threshold")
    for words, watched in {"Network": PAINT, "Present and absent": PAINT, "Matrix": PAINT, "Edge table": TABLE}.items():
        panel.get_by_role("button", name=words, exact=True).click()
        tab.page.wait_for_timeout(1000)
        time = median_time(panel, lambda repeat: slider.press(["ArrowRight", "ArrowLeft"][repeat % 2]), watched)
        yield f"move a slider, {words.lower()}", time

    def choose_row(repeat):
        panel.locator("tbody button").nth(repeat + 1).click()

    tab.open("import workbench as wb", f"wb.BridgePanel(wb.datasets.{name}())")
    tab.network(1)
    yield "choose a bridge node", median_time(panel, choose_row, PAINT)
    tab.open("import workbench as wb", f"wb.HypothesisPanel(wb.Study(exploration=wb.datasets.{name}()))")
    yield "click an edge into a hypothesis", median_time(panel, lambda _: tab.network().click_edge(*edge), CARDS)
    tab.open("import workbench as wb", f"wb.ErrorPanel(wb.datasets.{name}(), [wb.Ridge(), wb.Full()], wb.KFold(3))")
    choose_row(-1)
    panel.locator(".wb-scatter").wait_for()
    yield "choose a node's predictions", median_time(panel, choose_row, SCATTER)


def main():
    print_header("Data", "Action", "Median, ms", "Target, ms")
    with chromium() as browser, jupyter() as server:
        for name, target in TARGETS.items():
            with Tab(browser, server) as tab:
                for action, time in timings(tab, name):
                    print_row(name, action, f"{time:.0f}", f"{target}{' missed' * (time > target)}")
