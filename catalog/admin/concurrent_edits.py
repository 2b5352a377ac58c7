"""A form that writes only what was changed in it, however long it has stood open.

Each field carries a digest of the value that it was opened with. Django's `show_hidden_initial`
has the same aim, but forgets an empty list or a split date when the form comes back with an error.
"""

import hashlib
from typing import Any

from django import forms
from django.db.models import Model
from django.utils.functional import cached_property
from django.utils.safestring import SafeString


class TrackedField(forms.BoundField):
    """Compares three values: the one opened, the one submitted, and the one stored now."""

    form: "ConcurrentEditsForm"

    @property
    def is_tracked(self) -> bool:
        is_of_a_row = self.form.instance.pk is not None and self.name in self.form.initial
        return is_of_a_row and not self.field.disabled

    @property
    def stored(self) -> Any:
        """What the field would submit if the form were opened now."""
        value, widget = self.field.prepare_value(self.initial), self.field.widget
        if isinstance(widget, forms.MultiWidget):
            parts = zip(widget.widgets, widget.decompress(value) or (), strict=False)
            return [part.format_value(each) for part, each in parts]
        return value

    @property
    def opened(self) -> str:
        return str(self.form.data.get(f"opened-{self.html_name}", _digest(self.stored)))

    @property
    def is_untouched(self) -> bool:
        return self.is_tracked and _digest(super().data) in (self.opened, _digest(self.stored))

    @property
    def clashes(self) -> bool:
        return self.is_tracked and not self.is_untouched and self.opened != _digest(self.stored)

    @property
    def data(self) -> Any:
        return self.stored if self.is_untouched else super().data

    def as_widget(self, *args: Any, **kwargs: Any) -> SafeString:
        widget = super().as_widget(*args, **kwargs)
        if not self.is_tracked or kwargs.get("only_initial"):
            return widget
        return widget + forms.HiddenInput().render(f"opened-{self.html_name}", _digest(self.stored))


class ConcurrentEditsForm(forms.ModelForm):
    """Set it as a ModelAdmin's `form`, or put it first among another form's bases.

    A field that was left alone takes the stored value, in `cleaned_data` too. One that was also
    changed elsewhere gets an error, once. Binding the form locks its row, so bind and save it in
    one transaction, as admin does.
    """

    bound_field_class = TrackedField

    def __init__(
        self, data: Any = None, *args: Any, instance: Model | None = None, **kwargs: Any
    ) -> None:
        if data is not None and instance and not instance._state.adding:
            instance.refresh_from_db(from_queryset=type(instance)._base_manager.select_for_update())
        super().__init__(data, *args, instance=instance, **kwargs)  # type: ignore[misc]

    @cached_property
    def changed_data(self) -> list[str]:
        untouched = {field.name for field in self._tracked() if field.is_untouched}
        return [name for name in super().changed_data if name not in untouched]

    def full_clean(self) -> None:
        stored = vars(self.instance).copy()
        super().full_clean()
        for field in self._tracked() if self.is_bound else ():
            if field.clashes:
                self.add_error(field.name, _clash(field.initial))
            elif field.is_untouched and field.name in stored:
                # Cleaning may have trimmed or reordered it.
                setattr(self.instance, field.name, stored[field.name])

    def _tracked(self) -> list[TrackedField]:
        return [field for field in self if isinstance(field, TrackedField)]


def _clash(stored: Any) -> str:
    text = ", ".join(map(str, stored)) if isinstance(stored, list) else _text(stored)
    change = f"changed to “{text}”" if text else "cleared"
    return f"This was {change} after you opened the page. Save again to replace that with yours."


def _digest(value: Any) -> str:
    texts = sorted(map(_text, value)) if isinstance(value, list) else [_text(value)]
    return hashlib.sha256("\0".join(filter(None, texts)).encode()).hexdigest()[:16]


def _text(value: Any) -> str:
    """Browsers send every line break as CR LF."""
    return "" if value is None else "\n".join(str(value).strip().splitlines())
