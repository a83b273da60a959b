"""Remake the pictures of the README and the docs: `python -m docs.pictures`, from the root."""

from pathlib import Path

from tests.browser.driver import Server, Tab, chromium

PICTURES = {
    "tracking": ("tracking", "light"),
    "beta": ("beta", "light"),
    "lecture": ("lectures?lecture=gaussians&stop=3&answer=1&present=1", "dark"),
}

if __name__ == "__main__":
    with Server() as server, chromium() as browser:
        for name, (link, scheme) in PICTURES.items():
            tab = Tab(browser, server.url, color_scheme=scheme).open(link)
            tab.page.screenshot(path=Path(__file__).with_name("pictures") / f"{name}.png")
