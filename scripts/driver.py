"""A widget in a page, as its user sees it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Locator, Page, expect

# In milliseconds: a busy machine may take a minute to start a kernel or load plotly.js.
PATIENCE = int(os.environ.get("PATIENCE", "60000"))
IN_SIGHT = """toggles => toggles.filter((toggle) => {
    const { x, y, width, height } = toggle.getBoundingClientRect();
    return toggle.contains(document.elementFromPoint(x + width / 4, y + height / 2));
}).map((toggle) => toggle.ariaLabel)"""
# An effect runs after one frame, its observer looks in the next, and what that scrolls is seen in the third.
LOOK = """async () => {
    for (const _ of Array(3)) await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    await new Promise((read) => setTimeout(read, 190));
}"""
expect.set_options(timeout=PATIENCE)


class Widget:
    def __init__(self, page: Page, number: int = 0) -> None:
        self.page, self.root = page, page.locator(".vsw-root").nth(number)
        page.set_default_timeout(PATIENCE)
        expect(self.root).to_have_attribute("data-stamp", re.compile(r"\d+"))

    def part(self, name: str) -> Locator:
        return self.root.locator(f".vsw-{name}")

    def button(self, name: str) -> Locator:
        return self.root.get_by_role("button", name=name, exact=True)

    def cell(self, column: str) -> Locator:
        return self.root.locator(f".vsw-cell[data-column={json.dumps(column)}]")

    def toggle(self, question: str, answer: str) -> Locator:
        return self.root.get_by_role("group", name=question, exact=True).get_by_role("button", name=answer, exact=True)

    def questions_in_sight(self) -> set[str]:
        return set(self.part("toggle").evaluate_all(IN_SIGHT))

    @property
    def panel(self) -> Locator:
        return self.root.locator(".vsw-frame > [role=tabpanel]:not([hidden])")

    def field(self, name: str) -> Locator:
        return self.root.get_by_label(name, exact=True)

    def pick(self, menu: str, item: str, number: int = 0) -> None:
        self.root.get_by_role("button", name=f"{menu} ▾").nth(number).click()
        self.root.locator(":popover-open").get_by_role("button", name=item, exact=True).click()

    def tab(self, name: str) -> None:
        self.root.get_by_role("tab", name=name, exact=True).click()

    @property
    def position(self) -> int:
        return int(self.part("card").get_attribute("data-position") or -1)

    def look(self) -> None:
        """Waits as a reader does: until the page is painted, however busy the machine is, and then for a glance."""
        self.root.evaluate(LOOK)

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Leaves time to have read the row before, and waits for the next screen after."""
        stamp = self.root.get_attribute("data-stamp") or ""
        self.look()
        yield
        expect(self.root).not_to_have_attribute("data-stamp", stamp)

    def press(self, *keys: str) -> None:
        self.root.focus()  # which scrolls it into view
        with self.acting():
            for key in keys:
                self.page.keyboard.press(key)

    def click(self, name: str) -> None:
        with self.acting():
            self.button(name).last.click()

    def answer(self, *answers: bool) -> None:
        """By keyboard: flip the toggles that are wrong, and submit."""
        toggles = [toggle.get_by_role("button").all() for toggle in self.part("toggle").all()]
        shown = [[button.get_attribute("aria-pressed") == "true" for button in buttons] for buttons in toggles]
        flips = [
            (0 if yes else 1) if answer else (0 if no else 2 - yes)
            for answer, (yes, no, _) in zip(answers, shown, strict=True)
        ]
        self.press(*(str(number) for number, count in enumerate(flips, 1) for _ in range(count)), "Enter")

    def expect_answers(self, count: int) -> None:
        expect(self.part("answers")).to_have_text(f"{count} answer{'s' * (count != 1)}")

    def drawn(self, name: str) -> Any:
        return self.part(name).evaluate("box => JSON.stringify(box.firstChild.data)")

    def wait_for_change(self, name: str, before: str) -> None:
        changed = "([box, before]) => JSON.stringify(box.firstChild.data) !== before"
        self.page.wait_for_function(changed, arg=[self.part(name).element_handle(), before])

    def wait_for_plots(self) -> None:
        for name in ("hypotheses", "shrinkage"):
            expect(self.part(name).locator(".main-svg").first).to_be_visible()
