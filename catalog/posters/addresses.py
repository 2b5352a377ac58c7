"""Which posters are known by an address, in details.csv or on Wikipedia, and may be fetched."""

from collections.abc import Iterable

from django.db.models import Case, F, Q, QuerySet, Value, When

from catalog.models import OWN_POSTER, Film, Sources

WIKIPEDIA_HOSTS = ("https://upload.wikimedia.org", "https://thumb.wikimedia.org")
WIKIPEDIA_LIMITS = (
    "Nearly all posters are under copyright. Wikipedia shows them under its own claim of fair "
    "use, which gives you no right to them. By choosing this you accept that whether your site "
    "may show them is for you to judge."
)


def poster_hosts(sources: Sources) -> list[str]:
    return [*sources.poster_hosts, *_wikipedias_hosts(sources)]


def waiting(sources: Sources) -> QuerySet[Film]:
    """Give films whose best allowed address, in `address`, has not been tried."""
    if not (hosts := poster_hosts(sources)):
        return Film.objects.none().annotate(address=Value(""))
    address = Case(
        When(_on(hosts, "listed_poster"), then=F("listed_poster")),
        When(_on(_wikipedias_hosts(sources), "wikipedia_poster"), then=F("wikipedia_poster")),
        default=F("poster_source"),
    )
    films = Film.objects.exclude(poster_source=OWN_POSTER).annotate(address=address)
    settled = Q(poster_source=F("address")) | Q(poster_tried=F("address"))
    return films.exclude(settled).order_by("-rating_count", "pk")


def withheld(sources: Sources) -> QuerySet[Film]:
    """Give films whose listed poster is on a host that is not allowed."""
    listed = Film.objects.filter(listed_poster__contains="://", poster="")
    return listed.exclude(_on(poster_hosts(sources), "listed_poster"))


def remove_wikipedias(sources: Sources) -> None:
    """Take the posters away again when an admin no longer accepts their limits."""
    if not sources.wikipedia_posters:
        theirs = Film.objects.filter(_on(WIKIPEDIA_HOSTS, "poster_source"))
        theirs.exclude(_on(sources.poster_hosts, "poster_source")).note(poster="", poster_source="")


def _wikipedias_hosts(sources: Sources) -> tuple[str, ...]:
    return WIKIPEDIA_HOSTS if sources.wikimedia and sources.wikipedia_posters else ()


def _on(hosts: Iterable[str], field: str) -> Q:
    """Hosts are origins. The last term is for none: an empty Q would hold for every film."""
    starts = [(f"{field}__istartswith", f"{host}/") for host in hosts]
    return Q(*starts, ("pk__isnull", True), _connector=Q.OR)
