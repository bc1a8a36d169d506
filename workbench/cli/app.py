"""``workbench app``: the whole workbench in a browser, with no notebook and no code."""

import argparse
import tempfile
import webbrowser
from html import escape
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

from workbench.errors import WorkbenchError

_TEMPLATE = Path(__file__).parent / "app_template"
_ABANDONED = 2 * 3600  # seconds without a browser, after which a visitor's kernel is ended


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "app",
        help="serve the panels to a browser, with no code",
        description="Serve the workbench. Each visitor gets a study of their own, and sees no other file of this "
        "computer. Other options go to Voilà, as --name=value.",
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, help="data, or a saved study, for every visitor to start from")
    parser.add_argument("--ip", default="127.0.0.1", help="the address to listen on; default: %(default)s")
    parser.add_argument("--port", type=int, default=8866, help="default: %(default)s, or the next that is free")
    parser.add_argument("--token", help="what visitors must give; by default a random one, and with '' none")
    parser.add_argument("--practice", action="store_true", help="let visitors start over after a test")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser here")
    parser.set_defaults(run=run, jupyter_options=[])


def page_code(file: Path | None, practice: bool) -> str:
    """What each visitor's own kernel runs. The box spares them the still picture that a notebook would keep."""
    arguments = f"file={None if file is None else str(file)!r}, practice={practice}, paths=False"
    return f"import ipywidgets\nimport workbench as wb\n\nipywidgets.VBox([wb.Workbench({arguments})])"


def configure(app: Any, arguments: argparse.Namespace, notebook: Path) -> None:
    options = [
        f"--Voila.ip={arguments.ip}",
        f"--port={arguments.port}",
        f"--Voila.open_browser={not arguments.no_browser}",
        "--VoilaConfiguration.file_denylist=.*",
        "--VoilaConfiguration.allow_template_override=NO",
        f"--MappingKernelManager.cull_idle_timeout={_ABANDONED}",
    ]
    app.initialize([str(notebook), *options, *arguments.jupyter_options])
    app.auto_token, app.token = True, arguments.token
    app.template_paths.insert(0, str(_TEMPLATE))
    app.voila_configuration.prelaunch_hook = _set_xsrf_cookie


def _set_xsrf_cookie(handler: Any, **_: Any) -> None:
    """Without it the server refuses the page's goodbye, and keeps the visitor's kernel and uploads for hours."""
    handler.xsrf_token  # noqa: B018


def check_file(file: Path, practice: bool) -> None:
    """Refuse here what would otherwise fail on every visitor's page."""
    if not file.is_file():
        raise WorkbenchError(f"There is no file {str(file)!r}. Check its name and its folder.")
    if file.suffix.lower() == ".nc":
        from workbench.panels.file_menu import saved_study

        study = saved_study(file, autosave=False)
        study.practice = practice or study.practice


def run(arguments: argparse.Namespace) -> int:
    import nbformat
    from voila.app import Voila

    file = None if arguments.file is None else arguments.file.expanduser().resolve()
    if file is not None:
        check_file(file, arguments.practice)
    # The folder that Voilà serves holds nothing of the user's.
    with tempfile.TemporaryDirectory() as folder:
        notebook, launcher = Path(folder, "workbench.ipynb"), Path(folder, "open.html")

        class App(Voila):
            def launch_browser(self) -> None:
                # Voilà's own leaves out the token. A file keeps it out of the list of processes.
                address = self.connection_url.replace("//0.0.0.0", "//127.0.0.1")
                address += f"?token={quote(self.identity_provider.token)}"
                launcher.write_text(f'<meta http-equiv="refresh" content="0;url={escape(address)}">', encoding="utf-8")
                Thread(target=webbrowser.open, args=(launcher.as_uri(),), daemon=True).start()

        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        cells = [nbformat.v4.new_code_cell(page_code(file, arguments.practice))]
        page = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel, "title": "Network workbench"})
        nbformat.write(page, notebook)
        app = App.instance()
        configure(app, arguments, notebook)
        app.start()
    return 0
