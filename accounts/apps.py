from django.apps import AppConfig

from catalog import hooks


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up

        from accounts.guest import keep_taps
        from accounts.merging import combine_opinions

        hooks.merging_films.register(combine_opinions)
        user_signed_up.connect(keep_taps)
