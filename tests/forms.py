"""Reads a page's form as a browser would submit it, so that a test can hold it open."""

from html.parser import HTMLParser


class _Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._name, self._in_textarea = [], None, False

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append({})
        elif tag == "option" and "selected" in attrs:
            self._add(attrs["value"])
        elif tag in ("input", "select", "textarea"):
            self._name, self._in_textarea = attrs.get("name"), tag == "textarea"
            is_tick = attrs.get("type") in ("checkbox", "radio")
            if is_tick and "checked" in attrs:
                self._add(attrs.get("value", "on"))
            elif tag == "input" and not is_tick and attrs.get("type") not in ("submit", "file"):
                self._add(attrs.get("value", ""))

    def handle_data(self, data):
        if self._in_textarea:
            self._in_textarea = False
            self._add(data.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n"))

    def _add(self, value):
        if self._name:
            self.forms[-1].setdefault(self._name, []).append(value)


def form_in(response, control):
    """What the form that has a value for this control would submit, left as it is."""
    controls = _Controls()
    controls.feed(response.text)
    return next(form for form in controls.forms if control in form)
