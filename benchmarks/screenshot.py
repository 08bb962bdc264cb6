"""Retake docs/page.png from the real server, on examples/abstract.txt."""

import argparse
import shutil
from pathlib import Path

from local_server import ROOT, local_server
from playwright.sync_api import FloatRect, sync_playwright

OWN_TITLE = "Sifting Evidence for Multi-Hop Questions"
WIDTH = 1280


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="dahg")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "page.png")
    arguments = parser.parse_args()
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        parser.error("no chromium on PATH")

    with local_server(arguments.model) as (url, _), sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 1400},
            device_scale_factor=1.5,
            locale="en-US",
            color_scheme="light",
        )
        page.set_default_timeout(120_000)
        page.goto(url)
        page.locator("#text").fill((ROOT / "examples" / "abstract.txt").read_text(encoding="utf-8"))
        page.get_by_label("Your own title").fill(OWN_TITLE)
        page.locator("#suggest").click()
        words = page.locator("#titles li:not(.yours)").first.locator(".word")
        words.first.wait_for()
        max(words.all(), key=lambda word: len(word.inner_text())).hover()
        height = page.evaluate("document.querySelector('footer').offsetTop") + 24
        clip: FloatRect = {"x": 0, "y": 0, "width": WIDTH, "height": height}
        page.screenshot(path=arguments.out, clip=clip, animations="disabled")
    print(arguments.out)


if __name__ == "__main__":
    main()
