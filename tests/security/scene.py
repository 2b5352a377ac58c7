"""A site with one of everything, each bearing a hostile name, and an address for every route."""

from dataclasses import dataclass

from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from django.utils.regex_helper import normalize

from accounts.models import ApiToken, HistoryImport, ImportedFilm, Invitation, Member, Opinion
from catalog.models import CommunitySet, Film
from jobs.models import State
from recommender.models import Explanation, Night, Seat, TrainingRun, Tuning
from tests.conftest import PASSWORD
from tests.security.routes import ADMIN, OTHER, OWNER, STAFF

HOSTILE = "\"' evil=1 ></script></title></text><evil>"
PRIVATE = f"Confidential {HOSTILE}"


@dataclass
class Scene:
    people: dict[str, Member]
    tokens: dict[str, str]
    # For a route's arguments: the values by name, for the first fragment that its pattern holds.
    arguments: list[tuple[str, dict]]

    def address(self, pattern):
        template, names = normalize(pattern)[0]
        values = {}
        for fragment, own in reversed(self.arguments):
            values |= own if fragment in template else {}
        return "/" + template % {name: values[name] for name in names}


def all_routes(patterns=None, route="", regex="", namespace=""):
    """Every route, as its key in the table and its regular expression."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        own = route + str(entry.pattern), regex + entry.pattern.regex.pattern.removeprefix("^")
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else ""
            yield from all_routes(entry.url_patterns, *own, namespace + inner)
        else:
            yield namespace + entry.name if entry.name else own[0], own[1]


def set_scene():
    powers = {OWNER: {}, OTHER: {}, STAFF: {"is_staff": True}}
    powers[ADMIN] = {"is_staff": True, "is_superuser": True}
    people = {
        who: Member.objects.create_user(f"{who} {HOSTILE}", password=PASSWORD, **own)
        for who, own in powers.items()
    }
    people[STAFF].groups.add(group := Group.objects.get(name="Reviewers"))
    owner, run = people[OWNER], TrainingRun.live()

    names = {name: [HOSTILE] for name in ("directors", "cast", "tags", "other_titles", "genres")}
    Film.objects.update(title=HOSTILE, overview=HOSTILE, **names)
    film, *others = Film.objects.order_by("pk")[:12]
    for member in people.values():
        for place, liked in enumerate(others):
            said = {"watchlist": True} if place < 2 else {"stars": 5, "rated_at": timezone.now()}
            Opinion.objects.create(member=member, film=liked, **said)

    night = Night.objects.create(name=HOSTILE, host=owner)
    Seat.objects.create(night=night, member=owner)
    seat = Seat.objects.create(night=night, member=Member.objects.create_user(f"friend {HOSTILE}"))
    history = HistoryImport.objects.create(member=owner, file_name=PRIVATE, state=State.DONE)
    row = ImportedFilm.objects.create(
        source=history, status="choice", named={"title": PRIVATE}, offered=[film.pk]
    )
    (token := ApiToken(member=owner, label=PRIVATE)).issue()
    secret = (invitation := Invitation(member=owner, label=PRIVATE)).issue()
    shown = Explanation.objects.create(
        **{"member": owner, "film": film, "run": run, "wording": HOSTILE, "note": HOSTILE},
        **{"evidence": {"genre": HOSTILE}, "score": 1, "kind": "genre", "place": "top picks"},
        **{"shown_at": timezone.now(), "day": timezone.localdate()},
    )
    scores = ("validation_before", "validation_after", "test_before", "test_after")
    tuning = Tuning.objects.create(
        **{"recipe": "default", "blend": "stars", "settings": {}, "source": HOSTILE, "trials": 1},
        **dict.fromkeys(scores, 1),
    )
    poster = "0" * 24
    default_storage.save(f"posters/{poster}.webp", ContentFile(b"RIFF"))

    def row_of(thing):
        return dict.fromkeys(("pk", "id", "object_id", "film_id"), thing.pk)

    arguments = [
        ("account/import/", row_of(history) | {"row_pk": row.pk}),
        ("account/tokens/", row_of(token)),
        ("account/invitations/", row_of(invitation)),
        ("nights/", row_of(night) | {"seat_pk": seat.pk, "code": night.invitation}),
        ("/explanation/", row_of(shown)),
        ("/trainingrun/", row_of(run)),
        ("/tuning/", row_of(tuning)),
        ("/group/", row_of(group)),
        ("/member/", row_of(owner)),
        ("/communityset/", row_of(CommunitySet.current())),
        ("", row_of(film) | {"content_type_id": ContentType.objects.get_for_model(Film).pk}),
        ("", {"secret": secret, "name": poster, "layout": "matinee", "app_label": "recommender"}),
        ("", dict.fromkeys(("token", "key", "uidb36", "provider_id", "url", "rest"), "wrong")),
    ]
    tokens = {who: ApiToken(member=them, may_write=True).issue() for who, them in people.items()}
    return Scene(people, tokens, arguments)
