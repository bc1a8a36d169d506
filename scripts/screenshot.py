"""Make the README's picture, docs/images/workbench.png, by clicking through a real study in JupyterLab.

Run it from the checkout, with the test extra and Chromium installed: ``python -m scripts.screenshot``.
"""

from io import BytesIO

from PIL import Image

from tests.browser.harness import ROOT, Tab, chromium, jupyter
from tests.browser.study_steps import Hands

TARGET = ROOT / "docs" / "images" / "workbench.png"
CELL = "import workbench as wb\nwb.Workbench(wb.Study(wb.datasets.bfi()), 'bridges')"

FONT = ":root { --jp-ui-font-family: Helvetica, Arial, sans-serif !important; }"  # the same on every system


def main():
    with chromium() as browser, jupyter() as server, Tab(browser, server, width=1240, height=1700) as tab:
        tab.open(CELL)
        tab.page.add_style_tag(content=FONT)
        hands = Hands(tab)
        hands.see("The bridges of")
        hands.go("hypotheses")
        hands.see("Click an edge in the network")
        hands.order(("A5", "E4"), ("E5", "O1"))
        hands.click("Copy H1 as a rival")
        hands.see("repeats H1")
        hands.field("Relation 1 in part 1").select_option("=")
        hands.see("A5–E4 is equal to E5–O1")
        hands.click("Edit H1")
        hands.see("planned chance of a decisive verdict")
        hands.click("Register")
        hands.confirm()
        hands.see("Probability after")
        tab.page.mouse.move(0, 0)
        box, table = hands.root.bounding_box(), hands.root.get_by_role("table").bounding_box()
        picture = tab.page.screenshot(clip=box | {"height": table["y"] + table["height"] + 6 - box["y"]})
    # Fewer levels compress better; a palette would lose the pale backgrounds.
    Image.open(BytesIO(picture)).convert("RGB").point(lambda level: 5 * round(level / 5)).save(TARGET, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
