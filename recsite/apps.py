from importlib import import_module

from django.apps import AppConfig


class RecsiteConfig(AppConfig):
    name = "recsite"

    def ready(self) -> None:
        import_module("recsite.middleware.audit")
