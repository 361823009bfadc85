"""Headless Chromium, for tests of HTML pages: `browser.get(path.as_uri())`."""

import os

import pytest

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,900",
]


@pytest.fixture(scope="session")
def chromium(require_program, tmp_path_factory):
    """One browser for all tests. Selenium gets the paths of both executables, so it downloads nothing."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = require_program("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    profile_flag = f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"
    for flag in [*CHROMIUM_FLAGS, profile_flag, *(["--no-sandbox"] if is_root else [])]:
        options.add_argument(flag)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("SE_OFFLINE", "true")
        monkeypatch.setenv("SE_AVOID_STATS", "true")
        driver = webdriver.Chrome(options, webdriver.ChromeService(require_program("chromedriver")))
    yield driver
    driver.quit()


@pytest.fixture
def browser(chromium):
    """A Selenium driver. A script error or a Content Security Policy violation fails the test."""
    yield chromium
    errors = [entry["message"] for entry in chromium.get_log("browser") if entry["level"] == "SEVERE"]
    chromium.get("about:blank")
    assert not errors
