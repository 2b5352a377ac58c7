"""Chosen and banned genres, which only this site's own export carries."""

from collections.abc import Mapping

from accounts.models import HistoryImport, Member


def choices_of(member: Member) -> dict[str, bool]:
    """Each genre that the member has chosen or banned, and whether it is banned."""
    return dict.fromkeys(member.genres, False) | dict.fromkeys(member.banned_genres, True)


def add(member_id: int, arriving: Mapping[str, bool]) -> dict[str, bool]:
    """Takes those that neither the member nor an earlier import has settled, and gives them."""
    member = Member.objects.get(pk=member_id)
    held = choices_of(member)
    settled = set(held).union(*member.imports.values_list("genres", flat=True))
    added = {genre: banned for genre, banned in arriving.items() if genre not in settled}
    if added:
        _save(member, held | added)
    return added


def take_back(job: HistoryImport) -> None:
    if job.genres:
        member = Member.objects.get(pk=job.member_id)
        _save(member, dict(choices_of(member).items() - job.genres.items()))


def _save(member: Member, choices: Mapping[str, bool]) -> None:
    member.genres = sorted(genre for genre, banned in choices.items() if not banned)
    member.banned_genres = sorted(genre for genre, banned in choices.items() if banned)
    member.save(update_fields=["genres", "banned_genres"])
