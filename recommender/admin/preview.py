"""What a member would see on the home page now, and why. Nothing is logged as shown."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from accounts.models import Member
from recommender.admin import charts
from recommender.admin.pages import PageAdmin
from recommender.models import Preview
from recommender.serving.cards import fill_lists
from recommender.serving.personaliser import Personaliser
from recommender.web.home import personal_rows
from recommender.web.why import why


class PreviewForm(forms.Form):
    member = forms.CharField(label="Username")
    film = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def clean_member(self) -> Member:
        name = self.cleaned_data["member"]
        if member := Member.objects.named(name):
            return member
        raise forms.ValidationError("No member has that username.")


@admin.register(Preview)
class PreviewAdmin(PageAdmin):
    # The log shows Reviewers what was served. This shows anyone's taste and watchlist on demand.
    permission = "recommender.preview_picks"

    def context(self, request: HttpRequest) -> dict[str, Any]:
        form = PreviewForm(request.GET or None)
        if not form.is_valid():
            return {"form": form}
        member = form.cleaned_data["member"]
        personaliser = Personaliser(member)
        rows = fill_lists(personaliser, personal_rows(personaliser, {}), logged=False)
        context = {"form": form, "member": member, "rows": rows, "run_id": personaliser.live.run_id}
        picked = {card.id: card for row in rows for card in row.cards if card.pick}
        card = picked.get(form.cleaned_data["film"]) or next(iter(picked.values()), None)
        if card and (causes := why(personaliser, card)):
            shares = {
                bar.label: [None, bar.share / 100] if bar.share > 0 else [-bar.share / 100, None]
                for bar in causes.bars
            }
            chart = shares and charts.bars(shares, ["Against", "For"], ".0%")
            context |= {"opened": card, "signals": chart, "behind": causes.films}
        return context
