"""Public rating sets: their terms, and those that can be downloaded by name."""

from dataclasses import dataclass

HOME = "https://files.grouplens.org/datasets/movielens"

MOVIELENS = (
    "MovieLens, by GroupLens Research (Harper and Konstan, 2015). For research; "
    "commercial use needs GroupLens's permission."
)
MOVIETWEETINGS = "MovieTweetings, by Simon Dooms. MIT licence."
NETFLIX = "The Netflix Prize data, by Netflix. For research; no redistribution or commercial use."
CONDITIONS = "Acknowledge it in what you publish, and imply no endorsement by GroupLens."


@dataclass(frozen=True)
class Published:
    name: str
    contents: str
    size: int  # bytes
    sha256: str
    may_be_shared: bool

    @property
    def url(self) -> str:
        return f"{HOME}/{self.name}.zip"

    @property
    def sharing(self) -> str:
        return "Share it only on the same terms." if self.may_be_shared else "Do not share it."

    @property
    def megabytes(self) -> int:
        return round(self.size / 1e6)

    @property
    def terms(self) -> str:
        return f"{MOVIELENS} {CONDITIONS} {self.sharing}"


PUBLISHED = {
    each.name: each
    for each in (
        Published(
            "ml-32m",
            "32 million ratings of 87,585 films, to 2023",
            238_950_008,
            "e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee",
            may_be_shared=True,
        ),
        Published(
            "ml-25m",
            "25 million ratings of 62,423 films, to 2019",
            261_978_986,
            "8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa",
            may_be_shared=False,
        ),
        Published(
            "ml-latest-small",
            "100,836 ratings of 9,742 films, to 2018",
            978_202,
            "696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
            may_be_shared=True,
        ),
        Published(
            "ml-1m",
            "1 million ratings of 3,883 films, to 2000",
            5_917_549,
            "a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20",
            may_be_shared=False,
        ),
        Published(
            "ml-100k",
            "100,000 ratings of 1,682 films, to 1998",
            4_924_029,
            "50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229",
            may_be_shared=False,
        ),
    )
}
