"""Starting, joining and leaving movie nights."""

from django.db import transaction

from accounts.models import Member
from recommender.models.nights import Night, Seat, new_invitation

MOST_SEATS = 12
MOST_HOSTED = 20


class NoRoom(Exception):
    pass


@transaction.atomic
def start(*, host: Member, name: str) -> Night:
    if Night.objects.filter(host=host).count() >= MOST_HOSTED:
        raise NoRoom(f"You already host {MOST_HOSTED} movie nights. Leave one first.")
    night = Night.objects.create(host=host, name=name)
    Seat.objects.create(night=night, member=host)
    return night


@transaction.atomic
def join(*, night: Night, member: Member) -> None:
    _lock(night)
    Seat.objects.get_or_create(night=night, member=member)
    if night.seats.count() > MOST_SEATS:
        raise NoRoom(f"This movie night is full: it seats {MOST_SEATS}.")


@transaction.atomic
def leave(seat: Seat) -> None:
    """A host who leaves hands over to whoever joined next. The last one out ends the night."""
    night = _lock(seat.night)
    seat.delete()
    heir = night.seats.first()
    if heir is None:
        night.delete()
    elif night.host_id == seat.member_id:
        night.host_id = heir.member_id
        night.save(update_fields=["host"])


@transaction.atomic
def remove(seat: Seat) -> None:
    """The link is replaced too, or they could simply come back."""
    renew_invitation(seat.night)
    leave(seat)


def renew_invitation(night: Night) -> None:
    night.invitation = new_invitation()
    night.save(update_fields=["invitation"])


def _lock(night: Night) -> Night:
    return Night.objects.select_for_update().get(pk=night.pk)
