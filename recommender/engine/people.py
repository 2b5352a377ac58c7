"""What a data set says of its raters. The site asks its members for none of it."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    age: float = math.nan
    gender: str = ""
    occupation: str = ""
    country: str = ""


ANYONE = Person()
