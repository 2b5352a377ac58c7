"""Keeps the address of a merged film working."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from catalog.merging import successor


def follows_merges(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page whose address holds a film's `pk`. It costs nothing while the film exists."""

    @wraps(view)
    def following(request: Any, pk: int) -> HttpResponse:
        try:
            return view(request, pk=pk)
        except Http404:
            if kept_id := successor(pk):
                return redirect(request.resolver_match.view_name, kept_id, permanent=True)
            raise

    return following
