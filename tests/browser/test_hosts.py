"""What only a real notebook host can show. Everything else is tested on a plain server."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

import vswidget as vs
from scripts.driver import Widget
from scripts.hosts import KERNEL_IS_IDLE, TOKEN, Notebook, serve, write_marimo_app, write_notebook
from vswidget.app.page import Page
from vswidget.app.routes import respond

FIRST = """import os, vswidget as vs
open("pid", "w").write(str(os.getpid()))
labeler = vs.label(vs.datasets.cars(), ["city_mpg"], name="first")
labeler"""
CELLS = [FIRST, "labeler", "vs.label(vs.datasets.cars(), ['gears'], name='second')"]
HOSTS = ["lab", "notebook", "voila", "marimo"]
MOUNT = """async (script) => {
    const { render } = (await import(`data:text/javascript,${encodeURIComponent(script)}`)).default, listeners = {};
    const send = async (request) => listeners["msg:custom"](await respond(JSON.parse(JSON.stringify(request))), []);
    render({ el: document.body, model: { send, on: (name, listener) => (listeners[name] = listener), off() {} } });
}"""
TALL = {"width": 1400, "height": 2600}


@pytest.fixture(scope="module")
def jupyter(browser, tmp_path_factory):
    """One server for JupyterLab, Notebook and Voilà."""
    folder = tmp_path_factory.mktemp("jupyter")
    with serve("lab", folder) as address:
        yield address, folder


@pytest.fixture
def run(jupyter, tmp_path):
    """Runs cells in a host. Returns the kernel's folder, and the notebook where the user can edit it."""
    address, root = jupyter
    name, folder = f"{tmp_path.name}/{tmp_path.name}.ipynb", root / tmp_path.name

    def run(page, host, cells):
        page.set_viewport_size(TALL)
        if host == "marimo":
            write_marimo_app(tmp_path / "app.py", cells)
            page.goto(servers.enter_context(serve("marimo", tmp_path)), wait_until="commit")
            return tmp_path, None
        if host == "voila":
            write_notebook(root / name, cells)
            page.goto(f"{address}/voila/render/{name}?token={TOKEN}", wait_until="commit")
            return folder, None
        notebook = Notebook(page, address, root, name, cells, lab=host == "lab")
        notebook.command("notebook:run-all-cells")
        return folder, notebook

    with ExitStack() as servers:
        yield run


@pytest.fixture
def firefox():
    """Through Selenium, since Playwright drives only a Firefox and a WebKit of its own."""
    webdriver = pytest.importorskip("selenium.webdriver")
    program, driver = shutil.which("firefox") or shutil.which("firefox-esr"), shutil.which("geckodriver")
    if not program or not driver:
        pytest.skip("Firefox and geckodriver must be on the PATH. conda-forge has both.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@pytest.fixture
def webkit():
    """Safari's engine. It has no headless mode, so it gets a display of its own."""
    webdriver = pytest.importorskip("selenium.webdriver")
    if not (driver := shutil.which("WebKitWebDriver")) or not shutil.which("Xvfb"):
        pytest.skip("It needs `apt install webkit2gtk-driver xvfb`.")
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1200x24"], stdout=subprocess.PIPE) as xvfb:
        try:
            environment = os.environ | {"DISPLAY": f":{int(xvfb.stdout.readline())}"}
            service = webdriver.WebKitGTKService(driver, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                yield browser
        finally:
            xvfb.terminate()


def saved(folder):
    return vs.read_labels(next(folder.glob("vswidget-labels/first*.jsonl")))


def refuses_answers(widget, count):
    widget.look()
    widget.root.press("y")
    expect(widget.root.get_by_role("alert")).to_contain_text("kernel is not responding")
    widget.expect_answers(count)


@pytest.mark.parametrize("host", ["lab", *(pytest.param(host, marks=pytest.mark.slow) for host in HOSTS[1:])])
def test_a_row_is_answered_and_no_key_reaches_the_host(page, run, host):
    folder, notebook = run(page, host, [FIRST])
    widget, cells = Widget(page), notebook and notebook.cells()
    widget.press("y")
    widget.press(*"mxabzdd")
    assert saved(folder).label.tolist() == [True]
    assert cells == (notebook and notebook.cells())


@pytest.mark.slow
@pytest.mark.parametrize("host", HOSTS)
def test_every_tab_two_views_two_widgets_and_a_dead_kernel(page, run, host):
    folder, _ = run(page, host, CELLS)
    widget, twin, other = (Widget(page, number) for number in range(3))
    widget.press("y")
    twin.expect_answers(1)
    twin.press("n")
    other.press("y")
    other.expect_answers(1)
    widget.expect_answers(2)
    assert widget.position == twin.position
    widget.wait_for_plots()
    other.wait_for_plots()

    panel = widget.panel
    widget.tab("History")
    expect(panel.locator("tbody tr")).to_have_count(2)
    widget.tab("Find")
    panel.get_by_role("textbox").first.press_sequentially("nsx")
    expect(panel.locator("tbody tr")).to_have_count(1)
    widget.tab("Results")
    expect(panel).to_contain_text("Predicted matches")
    widget.tab("Set-up")
    expect(panel).to_contain_text("vs.label(")
    widget.tab("Label")
    expect(widget.part("error")).to_be_hidden()

    psutil.Process(int((folder / "pid").read_text())).kill()
    refuses_answers(widget, 2)


@pytest.mark.slow
def test_the_buttons_are_in_view_at_once_on_a_laptop(page, jupyter):
    page.set_viewport_size({"width": 1366, "height": 680})
    Notebook(page, *jupyter, "laptop/laptop.ipynb", [FIRST]).run()
    expect(Widget(page).button("Skip")).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_a_key_saves_nothing_while_a_tall_frame_is_scrolled_past_the_card(page, shop):
    """VS Code and Colab show outputs in such a frame."""
    shown = Page(session := vs.Session(shop), lambda: None)
    page.expose_function("respond", lambda request: respond(shown, request))
    page.set_content("<iframe width=900 height=5000></iframe>")
    frame = page.frames[1]
    frame.add_style_tag(content=str(vs.Labeler._css))
    frame.evaluate(MOUNT, str(vs.Labeler._esm))
    frame.locator(".vsw-card").click()
    for top, answers in ((2000, 0), (0, 1)):
        page.evaluate(f"scrollTo(0, {top})")
        page.wait_for_timeout(500)
        page.keyboard.press("y")
        page.wait_for_timeout(500)
        expect(frame.locator(".vsw-root")).to_have_attribute("aria-busy", "false")
        assert len(session.labels) == answers


@pytest.mark.slow
def test_jupyterlab_survives_a_reload_and_a_restart(page, run):
    folder, notebook = run(page, "lab", [FIRST])
    Widget(page).press("y")
    notebook.command("docmanager:save")
    page.reload()
    notebook.wait_for_kernel()
    widget = Widget(page)
    widget.press("n")

    on_screen = widget.position
    notebook.evaluate("await panel.sessionContext.restartKernel()")
    refuses_answers(widget, 2)
    notebook.wait_for_kernel()
    notebook.run()
    expect(widget.root).to_contain_text("Resumed with 2 saved answers")
    assert widget.position == on_screen
    widget.press("y")
    assert len(saved(folder)) == 3


@pytest.mark.slow
def test_jupyterlab_frees_the_table_of_a_cell_that_is_run_again(page, run):
    frames = "{id(thing.frame) for thing in gc.get_objects() if type(thing) is vs.table.table.Table}"
    count = f"import gc\nprint('Tables:', len({frames}))"
    _, notebook = run(page, "lab", ["import vswidget as vs\nvs.label(vs.datasets.cars(), ['gears'])", count])
    for _ in range(3):
        widget = Widget(page)
        widget.wait_for_plots()
        widget.press("y")
        notebook.wait_until_idle()  # work in the background holds the table past the re-run's collection
        notebook.command("notebook:run-all-cells")
    expect(page.locator(".jp-OutputArea-output").last).to_have_text("Tables: 1")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_every_tab_in_other_browsers(name, request, jupyter):
    def find(selector):
        return browser.find_element("css selector", selector)

    def wait_for(text):
        browser.find_element("xpath", f"//*[@role='tabpanel' and not(@hidden) and contains(., '{text}')]")

    browser, (address, root) = request.getfixturevalue(name), jupyter
    browser.set_window_size(1400, 1200)
    browser.implicitly_wait(110)
    write_notebook(root / f"{name}/job.ipynb", ["import vswidget as vs\nvs.label(vs.datasets.cars(), name='first')"])
    browser.get(f"{address}/lab/workspaces/{name}/tree/{name}/job.ipynb?token={TOKEN}")
    waiting = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait(browser, 110)
    waiting.until(lambda _: browser.execute_script(f"return {KERNEL_IS_IDLE}"))
    browser.execute_script("jupyterapp.commands.execute('notebook:run-all-cells')")
    find(".vsw-hypotheses .main-svg")
    find(".vsw-cell[data-column=gears]").click()
    find(".vsw-root").send_keys("n")
    wait_for("gears OK?")
    time.sleep(0.2)  # a quicker press is ignored
    find(".vsw-root").send_keys("y")
    browser.find_element("xpath", "//*[@class='vsw-answers' and .='2 answers']")
    for tab, text in {"History": "of 2", "Find": "of 1,108", "Results": "Audit", "Set-up": "vs.label("}.items():
        browser.find_element("xpath", f"//button[@role='tab' and .='{tab}']").click()
        wait_for(text)
    assert saved(root / name).label.tolist() == [False, True]
