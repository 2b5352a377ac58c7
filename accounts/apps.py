from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save

from catalog import signals


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up

        from accounts.deletion import forget
        from accounts.guest import keep_taps
        from accounts.history import genres, rematching
        from accounts.merging import combine_opinions, move_offers

        signals.merging_films.connect(combine_opinions)
        signals.merging_films.connect(move_offers)
        user_signed_up.connect(keep_taps)
        signals.catalogue_grew.connect(rematching.request_rematch)
        signals.wanted_films.connect(rematching.wanted_films)
        post_save.connect(genres.note_changes, sender=self.get_model("Member"))
        post_delete.connect(forget, sender=self.get_model("Member"))
