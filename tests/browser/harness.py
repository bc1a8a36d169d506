"""Real JupyterLab, or any server, in Chromium: for tests, benchmarks and screenshot scripts."""

import itertools
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.support import unavailable

ROOT = Path(__file__).resolve().parents[2]
SCREENSHOTS = ROOT / "screenshots"
PATIENCE = 90_000  # milliseconds; only a failure waits this long
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
# anywidget says this after a stall of two seconds, which a busy machine can cause. The panels recover from it.
LATE_WIDGET = "[anywidget] Failed to initialize model"

expect.set_options(timeout=PATIENCE / 3)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, url, **popen):
    """Run a server until the block ends, which begins once ``url`` answers."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log, **popen) as process:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while True:
                with suppress(OSError), direct.open(url):
                    break
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read().decode(errors='replace')}")
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


class Server:
    """One JupyterLab server. Its kernels start in ``folder``."""

    def __init__(self, folder):
        self.folder, self.port, self.token = folder, free_port(), secrets.token_hex(16)
        self._numbers = itertools.count(1)

    def url(self, path):
        return f"http://127.0.0.1:{self.port}/{path}?token={self.token}"

    def notebook(self, cells):
        name = f"journey-{next(self._numbers)}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), self.folder / name)
        return name


@contextmanager
def jupyter():
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        server = Server(home / "work")
        server.folder.mkdir()
        for plugin, settings in SETTINGS.items():
            path = home / "JUPYTERLAB_SETTINGS_DIR" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings), encoding="utf-8")
        folders = ("JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES")
        environment = os.environ | {f"{name}_DIR": str(home / f"{name}_DIR") for name in folders}
        environment |= {"IPYTHONDIR": str(home / "ipython"), "PYTHONPATH": str(ROOT)}
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
            f"--port={server.port}",
            "--ServerApp.port_retries=0",
            f"--IdentityProvider.token={server.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        with serving(command, server.url("api/status"), cwd=server.folder, env=environment):
            yield server


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", playwright.chromium.executable_path)))
        path = next(found, None) or unavailable("needs Chromium: install it, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """One visitor, with cookies of their own. As a context manager, it ends by failing on any ``problems``."""

    def __init__(self, browser, server=None, width=1280, height=1100, **context):
        self.server, self.problems = server, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **context)
        self.context.set_default_timeout(PATIENCE)
        self.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", self._refuse)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.problems.append(f"Uncaught: {error.stack}"))
        self.page.on("console", self._hear)

    def _refuse(self, route):
        self.problems.append(f"A request left this computer: {route.request.url}")
        route.abort()

    def _hear(self, message):
        if message.type == "error":
            self.problems.append(f"Console: {message.text} ({message.location['url']})")

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        problems = [problem for problem in self.problems if LATE_WIDGET not in problem] + self._tracebacks()
        if kind is not None or problems:
            self.screenshot("failure")
        self.page.evaluate(f"{KERNEL}?.shutdown()")
        self.context.close()
        assert not problems, "\n".join(problems)

    def open(self, *cells):
        """Open a new notebook of these cells in JupyterLab, and run them."""
        self.notebook = self.server.folder / self.server.notebook(cells)
        self.page.goto(self.server.url(f"lab/tree/{self.notebook.name}") + "&reset")
        self._await_kernel()
        self.page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.run_all()

    def _await_kernel(self):
        self.page.wait_for_function(f"{KERNEL}?.connectionStatus === 'connected' && {KERNEL}.status === 'idle'")

    def command(self, name, **arguments):
        self.page.evaluate("async (call) => void await jupyterapp.commands.execute(...call)", [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        assert not (errors := self._tracebacks()), errors[0]

    def _tracebacks(self):
        return self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()

    def restart(self):
        """Restart the kernel, and run the notebook again."""
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self._await_kernel()
        self.run_all()

    def run(self, code):
        """Run code in the notebook's kernel, and return what it prints."""
        script = f"""async (code) => {{
            let printed = "";
            const future = {KERNEL}.requestExecute({{ code, store_history: false }});
            future.onIOPub = ({{ content }}) => void (printed += content.text ?? "");
            return [(await future.done).content, printed];
        }}"""
        reply, printed = self.page.evaluate(script, code)
        assert reply["status"] == "ok", "\n".join(reply.get("traceback", []))
        return printed

    def value(self, expression):
        """An expression's value in the kernel, through JSON."""
        return json.loads(self.run(f"print(__import__('json').dumps({expression}))"))

    def until(self, expression):
        """Wait for an expression to be true in the kernel, where a click may still be on its way."""
        self.wait_for(lambda: self.value(f"bool({expression})"), f"Never true: {expression}")

    def wait_for(self, condition, failure):
        deadline = time.monotonic() + PATIENCE / 3000
        while not condition():
            assert time.monotonic() < deadline, failure
            self.page.wait_for_timeout(50)

    def theme(self, name):
        """``"Dark"`` or ``"Light"``. The server keeps the choice for later tabs."""
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.wait_for_selector(f"body[data-jp-theme-name='JupyterLab {name}']", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def screenshot(self, name, locator=None):
        path = SCREENSHOTS / f"{name}.png"
        size = self.page.viewport_size
        if locator is not None:  # JupyterLab scrolls inside the window, so the window must hold all of it
            self.page.set_viewport_size(
                size | {"height": max(size["height"], int(locator.bounding_box()["height"]) + 300)}
            )
        (locator or self.page).screenshot(path=path)
        self.page.set_viewport_size(size)
        return path

    def network(self, number=0, within=None):
        """One of the visible network views, once it is drawn."""
        view = (within or self.page).locator(".wb-network[data-paints]:visible").nth(number)
        view.wait_for()
        return Drawn(view)


class Drawn:
    """A network view, as the mouse meets it."""

    def __init__(self, locator):
        self.locator, self.mouse = locator, locator.page.mouse

    def node(self, name):
        return self.locator.locator(f"[data-node={json.dumps(name, ensure_ascii=False)}]")

    def place(self, name):
        """A node's centre, as the complex number x + iy."""
        self.locator.locator(".wb-canvas").scroll_into_view_if_needed()
        return complex(*self.node(name).evaluate("(node) => [node.getScreenCTM().e, node.getScreenCTM().f]"))

    def click_node(self, name):
        self.node(name).locator("polygon").click()

    def hover_edge(self, a, b):
        """Move along a drawn edge, or to its cell of the matrix, until the tooltip names it."""
        start, end = self.place(a), self.place(b)
        along = [start + share * (end - start) for share in (0.5, 0.45, 0.55, 0.38, 0.62, 0.3, 0.7, 0.2, 0.8)]
        for place in [*along, complex(start.real, end.imag)]:
            self.mouse.move(place.real, place.imag)
            heading = "".join(self.locator.locator(".wb-tip:visible strong").all_text_contents())
            if heading.startswith((f"{a} – {b}:", f"{b} – {a}:")):
                return
        raise AssertionError(f"The mouse cannot reach an edge between {a} and {b}.")

    def click_edge(self, a, b):
        self.hover_edge(a, b)
        self.mouse.down()
        self.mouse.up()

    def drag(self, name, by):
        start = self.place(name)
        self.mouse.move(start.real, start.imag)
        self.mouse.down()
        self.mouse.move((start + by).real, (start + by).imag, steps=4)
        self.mouse.up()
