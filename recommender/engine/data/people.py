"""What a data set says of its raters. The site asks its members for none of it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats

CATEGORIES = ("gender", "occupation", "country")
MOST_VALUES = 25  # of one category; rarer ones are coded as none of these


@dataclass(frozen=True)
class Person:
    age: float = math.nan
    gender: str = ""
    occupation: str = ""
    country: str = ""


ANYONE = Person()


def learn_coding(people: Sequence[Person]) -> Arrays:
    """What `encode` needs: the middle and spread of ages, and values from the commonest down."""
    ages = [person.age for person in people if not math.isnan(person.age)] or [0.0]
    coding = {"age": np.array([np.median(ages), np.std(ages) or 1.0], np.float32)}
    for category in CATEGORIES:
        values = Counter(filter(None, (getattr(person, category) for person in people)))
        coding[category] = np.array([value for value, _ in values.most_common(MOST_VALUES)], str)
    return coding


def encode(people: Sequence[Person], coding: Arrays) -> Floats:
    """Standardised age, then one-hot categories. A gap takes the median or the commonest value."""
    median, spread = coding["age"]
    ages = np.nan_to_num((np.array([person.age for person in people]) - median) / spread)
    columns = [ages[:, None]]
    for category in CATEGORIES:
        if len(values := coding[category]):
            own = np.array([getattr(person, category) or values[0] for person in people], str)
            columns.append(own[:, None] == values)
    return np.hstack(columns, dtype=np.float32)
