"""Starts headless Chromium. Where there is none, importing this skips the whole test program."""

import shutil
import sys

SKIPPED = 77

try:
    from selenium import webdriver
except ImportError:
    webdriver = None

if not (webdriver and shutil.which("chromium") and shutil.which("chromedriver")):
    print("Skipped: the page's tests need chromium, chromium-driver and python3-selenium.")
    sys.exit(SKIPPED)


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.ignore_local_proxy_environment_variables()
    for flag in (
        "--headless=new",
        "--window-size=1280,1200",
        # Containers run as root, with little shared memory and no GPU.
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-gpu",
        # The browser itself stays off the network too.
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    browser = webdriver.Chrome(service=service, options=options)
    browser.set_script_timeout(300)
    return browser
