"""Someone who uses the console in Chromium at a phone's width, by keyboard alone."""

from contextlib import contextmanager

PHONE = {"width": 360, "height": 740}
_MOST_TABS = 120


class Person:
    def __init__(self, page):
        self.page = page

    def open(self, path):
        assert self.page.goto(path).ok, path
        self._check_width()

    def tab_to(self, element):
        for _ in range(_MOST_TABS):
            if element.evaluate("each => each === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {element}.")

    def press(self, name, within=None, role="button"):
        self.tab_to((within or self.page).get_by_role(role, name=name, exact=True).first)
        self.enter()

    def enter(self):
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        self._check_width()

    def type(self, label, text):
        self.tab_to(self.page.get_by_label(label).first)
        self.page.keyboard.insert_text(text)

    def toggle(self, name):
        self.tab_to(self.page.get_by_role("checkbox", name=name))
        self.page.keyboard.press("Space")

    def choose(self, name):
        """Tab enters a group of radio buttons, and the arrows move within it."""
        wanted = self.page.get_by_role("radio", name=name)
        group = self.page.locator(f"[type=radio][name={wanted.get_attribute('name')}]")
        for _ in range(_MOST_TABS):
            if group.evaluate_all("all => all.includes(document.activeElement)"):
                break
            self.page.keyboard.press("Tab")
        self.page.keyboard.press("Space")
        for _ in range(group.count()):
            if wanted.is_checked():
                return
            self.page.keyboard.press("ArrowDown")
        raise AssertionError(f"The keyboard does not reach {name}.")

    def ticked(self, role):
        """Gives the first line of the label of each box or radio button that is ticked."""
        ticked = self.page.get_by_role(role, checked=True).all()
        return [each.locator("..").inner_text().splitlines()[0].strip() for each in ticked]

    @property
    def notice(self):
        return self.page.get_by_role("status").inner_text()

    def _check_width(self):
        assert self.page.locator("html").evaluate("page => page.scrollWidth") <= PHONE["width"], self.page.url


@contextmanager
def signed_in(chromium, url, token):
    """The test fails if a page loads anything from elsewhere, or breaks its own content policy."""
    with chromium.new_context(base_url=url, viewport=PHONE) as context:
        person, problems = Person(context.new_page()), []
        person.page.on("request", lambda asked: asked.url.startswith(url) or problems.append(asked.url))
        person.page.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
        person.open("/sign-in")
        person.type("Token", token)
        person.enter()
        yield person
        assert not problems
