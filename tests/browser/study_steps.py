"""A study by mouse, for the journeys and the README's picture."""

from playwright.sync_api import expect


class Hands:
    """One workbench or panel on a page. Each step waits for the kernel's reply."""

    def __init__(self, tab, locator=None):
        self.tab, self.root = tab, tab.page.locator(".wb-workbench") if locator is None else locator

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def field(self, label):
        return self.root.get_by_label(label, exact=True).locator("visible=true")

    def see(self, text):
        self.root.get_by_text(text).locator("visible=true").first.wait_for()

    def go(self, step):
        self.root.locator(f"[data-step={step}]").click()

    def text_becomes(self, text):
        expect(self.field("As text")).to_have_value(text)

    def upload(self, path, button="Upload your data…"):
        with self.tab.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files(path)

    def download(self, words):
        with self.tab.page.expect_download() as download:
            self.click(f"Download {words}")
        return download.value.path()

    def order(self, larger, smaller):
        """Click two positive edges, and put the first above the second."""
        view, names = self.tab.network(within=self.root), ["--".join(larger), "--".join(smaller)]
        view.click_edge(*smaller)
        self.text_becomes(f"H1: {names[1]} > 0")
        view.click_edge(*larger)
        self.text_becomes(f"H1: ({names[1]}, {names[0]}) > 0")
        self.click(f"Move {'–'.join(larger)} up")
        self.text_becomes(f"H1: {names[0]} > {names[1]} > 0")

    def confirm(self):
        self.click("Confirm…", "Open the seal")
        self.see("The seal has been opened")
        expect(self.root.locator(".wb-verdict > .widget-html-content")).to_be_focused()
        expect(self.root.locator(".wb-verdict")).to_be_in_viewport()
