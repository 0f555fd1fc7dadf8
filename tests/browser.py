"""A real JupyterLab on loopback, driven by the Chromium on PATH."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not on PATH"
)
PATIENCE_MS = 40_000
expect.set_options(timeout=PATIENCE_MS)


def _wait_for(port, server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError("JupyterLab did not start")


@contextmanager
def jupyterlab(folder, *, dark=False, height=900, environment=os.environ):
    """Serve the folder, and yield a Lab."""
    home = folder / ".jupyter-home"
    settings = {
        "apputils-extension/themes": {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    }
    for name, values in settings.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(8)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", f"--IdentityProvider.token={token}", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]
    places = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_RUNTIME_DIR": str(home / "runtime")}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment | places, stderr=log)
    try:
        _wait_for(port, server)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            context = browser.new_context(viewport={"width": 1100, "height": height})
            context.set_default_timeout(PATIENCE_MS)
            yield Lab(context.new_page(), f"http://127.0.0.1:{port}", token)
            browser.close()
    finally:
        server.terminate()
        server.wait(30)


class Lab:
    def __init__(self, page, url, token):
        self.page, self.url, self.token = page, url, token
        page.on("dialog", lambda unsaved_changes: unsaved_changes.accept())

    def open(self, notebook):
        self.page.goto(f"{self.url}/doc/tree/{notebook}?token={self.token}&reset")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        self.page.evaluate("window.jupyterapp.shell.collapseLeft()")

    def command(self, name):
        """Run one of JupyterLab's own commands, such as notebook:run-all-cells, to its end."""
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)

    def cell(self, containing):
        editor = self.page.locator(".cm-content", has_text=containing)
        return self.page.locator(".jp-CodeCell", has=editor).first

    def run(self, cell, source=None):
        """Run the cell from the keyboard, first typing over it if a source is given."""
        cell.locator(".cm-content").click()
        if source is not None:
            self.page.keyboard.press("ControlOrMeta+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Shift+Enter")

    def settle(self):
        """Wait for the kernel to catch up with typing faster than any person's."""
        kernel = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        for _ in range(3):
            self.page.evaluate(
                f"{kernel}.requestExecute({{code: '', silent: true}}).done.then(() => 0)"
            )

    def restart_kernel(self):
        self.settle()
        self.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def leave(self):
        """End the kernel, as closing JupyterLab for the day would."""
        self.settle()
        self.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
