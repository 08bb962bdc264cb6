import json

from playwright.sync_api import expect

from titlesmith.options import Options

TEXT = "Bees count landmarks on their way home from distant flowers."
FIRST = "Bees count landmarks Revisited"
PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True}


def suggest(page, text=TEXT):
    page.locator("#text").fill(text)
    page.locator("#suggest").click()


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, content]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([content], name));
            return transfer;
        }""",
        [name, content],
    )
    page.dispatch_event("body", "dragover", {"dataTransfer": files})
    expect(page.locator("#drop")).to_be_visible()
    page.dispatch_event("body", "drop", {"dataTransfer": files})


def test_paste_choose_compare_and_copy(visit, titler):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Like an example").check()
    page.get_by_label("Example title").fill("Do Ants Dream?")
    page.get_by_label("At most").fill("9")
    page.get_by_label("Your own title").fill("Counting Bees")
    suggest(page)
    expect(page.locator(".title")).to_have_count(6)
    assert titler.calls[0][1] == Options(
        n=5, like="Do Ants Dream?", max_words=9, compare="Counting Bees", explain=True
    )
    expect(page.locator(".title").nth(1)).to_have_text("Counting Bees")
    expect(page.locator("#verdict")).to_have_text("Your title ranks 2 of 6.")
    expect(page.locator(".scores").first.locator("dd")).to_have_text(
        ["1.00", "75%", "30%", "61%", "40%"]
    )
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == FIRST

    page.get_by_label("Your own title").fill("Bees!")
    page.get_by_label("Question").check()
    expect(page.locator("#verdict")).to_contain_text("beats all of ours")
    assert (titler.calls[-1][1].style, titler.calls[-1][1].like) == ("question", None)


def test_hover_counts_code_points_and_markup_stays_text(visit):
    page = visit()
    markup = "<img/src=x/onerror=alert(1)>"
    page.get_by_label("Your own title").fill("<b>Mine</b>")
    suggest(page, f"🐝𠮷 {markup} landmarks guide the bees back home")
    words = page.locator(".title").first.locator(".word")
    expect(words).to_have_text(["🐝𠮷", markup, "landmarks", "Revisited"])
    words.nth(2).hover()
    expect(page.locator("mark")).to_have_text("landmarks")
    expect(page.locator("#reading-summary")).to_contain_text(
        "Copied from the text (copy share 90%)"
    )
    words.nth(1).hover()
    expect(page.locator("mark")).to_have_text(markup)
    expect(page.locator("main img, main b")).to_have_count(0)
    page.locator("h1").hover()
    expect(page.locator("#reading")).to_be_hidden()


def test_by_keyboard_alone(visit):
    page = visit()
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.insert_text(TEXT)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".title").first).to_have_text(FIRST)
    for _ in range(7):
        page.keyboard.press("Tab")
    expect(page.locator("mark")).to_have_text("Bees")
    page.keyboard.press("ArrowRight")
    expect(page.locator("mark")).to_have_text("count")
    page.keyboard.press("End")
    expect(page.locator("#reading-summary")).to_contain_text("The model's own word")
    page.keyboard.press("Escape")
    expect(page.locator("#reading")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Copy").first).to_be_focused()


def test_in_chinese_on_a_phone(visit):
    page = visit(locale="zh-CN", **PHONE)
    page.get_by_role("button", name="生成标题").tap()
    expect(page.get_by_role("alert")).to_have_text("请先粘贴文字或打开文件。")
    suggest(page, f"夜间 图书 巴士 昨晚 开通 {'long' * 40} 线路")
    page.locator(".word").nth(1).tap()
    expect(page.locator("mark")).to_have_text("图书")
    expect(page.locator("mark")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    page.get_by_role("button", name="English").tap()
    expect(page.get_by_role("button", name="Copy")).to_have_count(5)
    page.reload()
    expect(page.get_by_role("button", name="Suggest titles")).to_be_visible()


def test_errors_are_words_and_the_text_survives_them(visit, server):
    page = visit()
    suggest(page, "Bees.")
    expect(page.get_by_role("alert")).to_contain_text("too short to title")
    page.get_by_label("At most").fill("0")
    suggest(page)
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    page.get_by_label("At most").fill("")
    drop(page, "scan.pdf", "\x00\x01\x00")
    expect(page.get_by_role("alert")).to_contain_text("This file could not be read.scan.pdf")
    server.stop()
    page.locator("#suggest").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#text")).to_have_value(TEXT)


def test_an_opened_manuscript_brings_its_own_title(visit, tmp_path):
    manuscript = tmp_path / "bees.tex"
    manuscript.write_text(
        r"\documentclass{article}\title{Counting Bees}\begin{document}"
        rf"\begin{{abstract}}{TEXT}\end{{abstract}}\end{{document}}"
    )
    page = visit()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(manuscript)
    expect(page.locator(".title").first).to_have_text(FIRST)
    expect(page.locator(".yours .title")).to_have_text("Counting Bees")
    drop(page, "moss.txt", "Moss grows slowly on the north walls of old houses.")
    expect(page.locator(".title").first).to_have_text("Moss grows slowly Revisited")
    expect(page.get_by_label("Your own title")).to_have_value("")


def test_a_spreadsheet_shows_progress_and_downloads(visit, titler, scratch, eventually):
    page = visit()
    titler.hold()
    drop(page, "rows.jsonl", "".join(json.dumps({"text": TEXT}) + "\n" for _ in range(40)))
    titler.allow(1)
    expect(page.locator("#sheet-state")).to_have_text("16 of 40 rows")
    titler.allow()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "rows-titled.jsonl"
    lines = download.value.path().read_text().splitlines()
    assert [json.loads(line)["suggested_title"] for line in lines] == [FIRST] * 40
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#sheet")).to_be_hidden()
    eventually(lambda: not any(scratch.iterdir()))


def test_a_spreadsheet_with_unusual_columns_asks_which(visit):
    page = visit()
    drop(page, "rows.csv", f"blurb,note\n{TEXT},{TEXT}\n")
    expect(page.get_by_role("alert")).to_contain_text("blurb")
    page.get_by_label("Column that holds the text").fill("blurb")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet-state")).to_contain_text("Every row has a title")
