"""Five-ink palettes for title cards, grouped by mood."""

from typing import NamedTuple


class Palette(NamedTuple):
    ground: str
    ink: str  # Lettering, which always stands on the ground.
    sky: str  # Behind the motif.
    main: str
    spark: str


def _palettes(*rows: str) -> tuple[Palette, ...]:
    return tuple(Palette(*(f"#{colour}" for colour in row.split())) for row in rows)


DREAD = _palettes(
    "120c0d f3e9dc 8f1118 d8322b f3e9dc",
    "0d1412 e4edd2 1d3a2f 7fa650 e4edd2",
    "ece3d0 1a1213 1a1213 c2201f ece3d0",
    "17101f f1e4cf 3a2150 e8702a f6d9a0",
    "a3161b fbeee0 1a0d0e 5e1016 fbeee0",
    "0c1219 dfe8ec 27404f 7d9fad d9362f",
    "1b1508 f2e2ae c49a22 6b4a12 f7efd2",
)
NIGHT = _palettes(
    "101826 f2ead8 1f3556 3f6fa3 f4b942",
    "f0c230 17150f 17150f 5a5340 f7efd8",
    "151515 f1ece2 c8352b 701c19 f1ece2",
    "0f2226 e9f0e6 17565a 3d9a91 f2a65a",
    "e8e2d4 1b1f27 2b3140 6a7488 e0452f",
    "22141c f4e3d3 6b2338 bd4b4b f4c27a",
    "1a1c16 efe9cf d8cfa8 7d7f55 c6422a",
    "1c1730 efe6f5 4b3d8f 8573c9 ffb86b",
    "b8321f fbeedd 24161a 6e4a48 f6d7a8",
    "dfe5e6 12202b 5d8497 23465a f7f1de",
    "20160f f6e4c4 b96a1e 6b3a16 fbe7b9",
)
COSMIC = _palettes(
    "0a0f24 eaf0ff 1c2a6b 4f7cff ffd166",
    "160b2b fdebff 46167a f0479c 52e0e8",
    "e9edf0 101820 101820 ee5a24 e9edf0",
    "06191b d8fff2 0b4544 1fc7a0 f1ffb8",
    "1d0f0c ffe9d2 c4451c f08a3c ffe9d2",
    "2236c7 f3f5ff 0b1142 7f95ff ff8b6b",
)
BLAZE = _palettes(
    "d9381e fff4e0 21130f f28c28 fff4e0",
    "14181f fff1d6 e8642c a82a1c ffd27a",
    "f4e6c8 20242c 1f5f7a e2532d f7c548",
    "12333f fdf0d5 f2b134 e0672b fdf0d5",
    "f2a922 1c1711 b3261e 5c1512 fbeccb",
    "1c2f6b f8f1e0 dfe6ee 6f93cf e23d2e",
)
EARTH = _palettes(
    "2a1a12 f6e3bd e39a3b b5482a f9edcf",
    "efe0bf 38200f c75b2a 7a2f1b f6cf6e",
    "232a1c ece6c6 a9a66b 59653a f1e7bf",
    "15332c f3ecd2 8fc0a9 3c7d68 f6c453",
    "6e2a1c fae9cb f0cf9a d9843f fff6e0",
    "e5dcc5 22302f 4f7c82 27494c f0b44c",
)
CANDY = _palettes(
    "ffd23f 231942 ee4266 ff9a76 fff8e7",
    "fff3dc 1d3557 2ec4b6 16858c ffbf47",
    "1b6ca8 fffaf0 9ad8f0 ff7b54 fff3c4",
    "f26b3a 21120c ffe3b3 f7b538 1f7a8c",
    "ffc8d2 3d1635 7b2d8b f0609e ffe66d",
    "17694f fff9e3 c5e384 5cb270 ff785a",
    "3b2a82 fff4e0 ffb84d ff6f61 fff4e0",
    "bfe6e0 16323f ff8a5b d9453b fff3d6",
)
BLUSH = _palettes(
    "fbe9e0 5a1a2b e8798a b83555 ffd9a8",
    "4a1428 fde8dc f2a7a0 d9566b fff1dc",
    "1f2a4d fbe9dd 8a7bb8 f0a1a8 fde3b0",
    "f7efdf 27453f a9cbb7 e58f7b fff8ea",
    "c73e4e fff3e8 fbd0bd ee8b7f 7a1f38",
    "f6d9a8 4b2338 6d3b5e c76b7e fbe7c2",
)
MUTED = _palettes(
    "f1e9d8 22252b 2f4b6e 7fa0bf e9a23b",
    "1e2a32 f2e9d6 c9b48c 8c6a45 b8402e",
    "e9dfcb 2b211b b5533c 75301f f3d9a4",
    "27352b f0ead6 7c9473 46604a f0cd7a",
    "3a2433 f5e8d8 b9838a 7a4a5e f5dcae",
    "d9e0dc 1b2b30 1f4b52 5e9391 f2e3bd",
    "c98f2b 1d160c f3e6c6 d9b56a 8a2f22",
    "17191d efe9dd 565f6e 9aa3ae ec7a45",
)
SILVER = _palettes(
    "141414 f2efe6 4a4a48 9b9a94 f2efe6",
    "ece6d6 1b1a18 262523 77746c ece6d6",
    "1d1712 f1e2c3 b99f73 6b573b f7edd6",
)
