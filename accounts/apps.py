from django.apps import AppConfig
from django.db.models.signals import post_delete

from catalog import hooks


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up

        from accounts.deletion import forget
        from accounts.guest import keep_taps
        from accounts.history import rematching
        from accounts.merging import combine_opinions, move_offers

        hooks.merging_films.register(combine_opinions)
        hooks.merging_films.register(move_offers)
        user_signed_up.connect(keep_taps)
        hooks.catalogue_grew.register(rematching.request_rematch)
        hooks.wanted_films.register(rematching.wanted_films)
        post_delete.connect(forget, sender=self.get_model("Member"))
