import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Background jobs start with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def shared_cases():
    """Other people's cases, which lie beside the checkout and are not part of a clone."""
    folder = ROOT.parent / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip("other people's cases are not in ../shared/cases")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "examples" / "sample.txt"


@pytest.fixture
def rows_of_csv(tmp_path):
    def read(name):
        with (tmp_path / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture
def data_files(tmp_path):
    """The three files of a run that must be the same bytes however it was played."""
    names = "leaderboard.csv", "leaderboard.yaml", "games.csv"
    return lambda run: [(tmp_path / run / name).read_bytes() for name in names]


@pytest.fixture
def wait_until():
    def wait(condition, seconds=120, interval=0.02):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(interval)

    return wait


@pytest.fixture
def survivors(tmp_path):
    """The live processes that were started in the test's folder."""

    def find():
        found = psutil.process_iter(["cwd", "status"])
        return [p for p in found if p.info["cwd"] == str(tmp_path) and p.info["status"] != "zombie"]

    return find


@pytest.fixture
def start_maze(tmp_path):
    """Start the command in the background, in a process group of its own as a shell would."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [sys.executable, "-m", "mazekit", *map(str, arguments)],
            cwd=tmp_path,
            text=True,
            process_group=0,
            **{**pipes, **options},
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


def _browser(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {names[0]}")
    return path


@pytest.fixture(scope="module")
def chromium():
    """For a module only: while Playwright runs, so does an event loop."""
    from playwright.sync_api import sync_playwright

    path = _browser("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium):
    """Open a page in Chromium, offline, and return Playwright's `Page`.

    The test fails on a script error, an alert, a request, or a page wider than the screen.
    """
    page, trouble = chromium.new_page(offline=True), []
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("requestfailed", lambda request: trouble.append(request))

    def visit(path, width=390, height=844, screenshot=None):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(Path(path).resolve().as_uri())
        if screenshot:
            page.screenshot(path=screenshot, full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield visit
    page.close()
    assert not trouble


_FIREFOX_PROBE = """<script>
addEventListener("error", (event) => parent.trouble.push(event.message ?? "a request"), true);
window.alert = () => parent.trouble.push("an alert");
</script>"""

_FIREFOX_DRIVER = """<iframe style="border: 0"></iframe><script type="module">
const [{ pages, screens, scripts }, frame, values] = [%s, document.querySelector("iframe"), []];
const loaded = () => new Promise((done) => (frame.onload = () => setTimeout(done)));
window.trouble = [];
try {
  for (const page of pages) for (const [width, height] of screens) {
    Object.assign(frame, { width, height, src: `${page}?${width}` });
    await loaded();
    if (frame.contentDocument.documentElement.scrollWidth > width) trouble.push(`${page} is wide`);
    let value = await frame.contentWindow.eval(scripts[0])();
    if (scripts[1]) {
      frame.contentWindow.location.href = "elsewhere.html";
      await loaded();
      frame.contentWindow.history.back();
      await loaded();
      value = await frame.contentWindow.eval(scripts[1])();
    }
    values.push(value);
  }
} catch (error) { trouble.push(String(error)); }
dump(`seen ${JSON.stringify([trouble, values])}\\n`);
</script>"""

_FIREFOX_SETTINGS = """
user_pref("browser.dom.window.dump.enabled", true);
user_pref("security.fileuri.strict_origin_policy", false);
"""


@pytest.fixture(scope="session")
def visit_in_firefox(tmp_path_factory):
    """Open each page on each screen, call a script's function there, and return the values.

    With `after_back`, the page is then left for another, and after Back that gives the value.
    It fails as `visit` does. Playwright cannot drive a stock Firefox, so a page of ours does.
    """
    firefox, profile = _browser("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(_FIREFOX_SETTINGS)
    (profile / "elsewhere.html").write_text("<title>Elsewhere</title>")

    def visit(*paths, script, after_back=None, screens=((390, 844),)):
        pages = [f"{number}-{Path(path).name}" for number, path in enumerate(paths)]
        for page, path in zip(pages, paths, strict=True):
            text = Path(path).read_text("utf-8").replace("<title>", _FIREFOX_PROBE + "<title>", 1)
            (profile / page).write_text(text, "utf-8")
        job = {"pages": pages, "screens": screens, "scripts": [script, after_back]}
        driver = profile / "driver.html"
        driver.write_text(_FIREFOX_DRIVER % json.dumps(job))
        command = firefox, "--headless", "--offline", "--profile", profile, driver.as_uri()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as browser:
            deadline = threading.Timer(300, browser.kill)
            deadline.start()
            seen = next((line for line in browser.stdout if line.startswith("seen ")), None)
            deadline.cancel()
            browser.terminate()
        assert seen, "Firefox gave no answer"
        trouble, values = json.loads(seen.removeprefix("seen "))
        assert not trouble, trouble
        return values

    return visit


@pytest.fixture
def maze(tmp_path):
    """Run the command as a user would, in an empty folder, and check its exit code."""

    def run(*arguments, code=0, stdin="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "mazekit", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert code != 2 or "Traceback" not in done.stderr
        return done

    return run
