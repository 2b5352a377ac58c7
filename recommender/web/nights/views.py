"""Movie nights. To anyone without a seat, a night does not exist."""

from http import HTTPStatus

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseLocation

from accounts.http import MemberRequest, Request, came_from, members_only, render_page
from accounts.links import absolute_url
from recommender.models import Night, Seat
from recommender.serving.personaliser import Personaliser
from recommender.web.filters import Filters
from recommender.web.nights import seating
from recommender.web.nights.picks import picks_for


class NightForm(forms.ModelForm):
    class Meta:
        model = Night
        fields = ["name"]
        labels = {"name": "Give it a name"}


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def overview(request: MemberRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = NightForm(data, initial={"name": "Friday night"})
    if form.is_valid():
        try:
            return redirect(seating.start(host=request.user, name=form.cleaned_data["name"]))
        except seating.NoRoom as error:
            form.add_error(None, str(error))
    own = Night.objects.filter(seats__member=request.user).prefetch_related("seats__member")
    return render(request, "nights/overview.html", {"form": form, "nights": own.order_by("-pk")})


@require_safe
@members_only
def night(request: MemberRequest, pk: int) -> HttpResponse:
    seat = _own_seat(request, pk)
    seats = list(seat.night.seats.select_related("member"))
    if request.htmx.target == "waiting":
        if len(seats) > 1:
            return HttpResponseLocation(request.path)
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    personaliser = Personaliser(request.user)
    filters = Filters(request.GET, personaliser)
    context = {
        "night": seat.night,
        "seat": seat,
        "seats": seats,
        "is_host": seat.night.host_id == request.user.pk,
        "link": absolute_url(reverse("invitation", args=[seat.night.invitation]), request),
        "filters": filters,
        "picks": picks_for(seats, personaliser, filters.within()) if len(seats) > 1 else [],
        "is_unknown": not len(personaliser.viewer.film_ids),
    }
    return render_page(request, "nights/night.html", context, "results")


@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: Request, code: str) -> HttpResponse:
    """Opening the link shares nothing. Only the button does."""
    night = Night.objects.filter(invitation=code).select_related("host").first()
    if night is None:
        return render(request, "nights/invitation.html", status=HTTPStatus.NOT_FOUND)
    if request.method == "POST":
        return _join(request, night=night)
    if night.seats.filter(member=request.user.pk).exists():
        return redirect(night)
    context = {"night": night, "seats": night.seats.select_related("member")}
    return render(request, "nights/invitation.html", context)


@members_only
def _join(request: MemberRequest, night: Night) -> HttpResponse:
    try:
        seating.join(night=night, member=request.user)
    except seating.NoRoom as error:
        messages.error(request, str(error))
        return redirect(request.path)
    return redirect(night)


@require_POST
@members_only
def rewatches(request: MemberRequest, pk: int) -> HttpResponse:
    seat = _own_seat(request, pk)
    seat.rewatches = request.POST.get("rewatches") == "yes"
    seat.save(update_fields=["rewatches"])
    outcome = "may now be picked" if seat.rewatches else "are left out"
    messages.success(request, f"Films that you have seen {outcome}.")
    return redirect(came_from(request))


@require_POST
@members_only
def leave(request: MemberRequest, pk: int) -> HttpResponse:
    seat = _own_seat(request, pk)
    seating.leave(seat)
    messages.success(request, f"You left {seat.night}.")
    return redirect("nights")


@require_POST
@members_only
def renew(request: MemberRequest, pk: int) -> HttpResponse:
    night = _hosted(request, pk)
    seating.renew_invitation(night)
    messages.success(request, "Here is a new link. The old one no longer works.")
    return redirect(night)


@require_POST
@members_only
def remove(request: MemberRequest, pk: int, seat_pk: int) -> HttpResponse:
    night = _hosted(request, pk)
    seat = get_object_or_404(night.seats.exclude(member=request.user), pk=seat_pk)
    seating.remove(seat)
    messages.success(request, f"Removed {seat.member}. The old link no longer works.")
    return redirect(night)


def _own_seat(request: MemberRequest, pk: int) -> Seat:
    return get_object_or_404(
        Seat.objects.select_related("night"), night__pk=pk, member=request.user
    )


def _hosted(request: MemberRequest, pk: int) -> Night:
    night = _own_seat(request, pk).night
    if night.host_id != request.user.pk:
        raise PermissionDenied
    return night
