"""Who may use each route. A route that is missing here fails the tests.

A route goes by its URL name or, if it has none, by its pattern.
"""

GUEST, OWNER, OTHER, STAFF, ADMIN = PEOPLE = ("guest", "owner", "other", "staff", "admin")

# The owner is the member to whom the import, night or token in the address belongs.
# Staff are in the Reviewers group.
EVERYONE = frozenset(PEOPLE)
MEMBERS = EVERYONE - {GUEST}
ONLY_OWNER = frozenset({OWNER})
REVIEWERS = frozenset({STAFF, ADMIN})
ADMINS = frozenset({ADMIN})
NOBODY = frozenset()


def allow(people, names):
    return dict.fromkeys(names.split(), people)


def model_admin(model, *, view, add, delete):
    """The routes that Django's admin makes for a model, such as "catalog_film"."""
    name = f"admin:{model}"
    return {
        **allow(view, f"{name}_changelist {name}_change {name}_history"),
        f"{name}_add": add,
        f"{name}_delete": delete,
        # Only redirects.
        f"admin/{model.replace('_', '/')}/<path:object_id>/": REVIEWERS,
    }


ROUTES = {
    # Films
    **allow(EVERYONE, "home training browse search suggest film poster theme"),
    **allow(EVERYONE, "choose_films guest_tap"),
    **allow(MEMBERS, "shuffle choose_genres ban_genres watchlist history taste why tap undo"),
    # Movie nights
    **allow(EVERYONE, "invitation"),
    **allow(MEMBERS, "nights"),
    **allow(ONLY_OWNER, "night rewatches leave_night renew_invitation remove_seat"),
    # Ways in
    **allow(EVERYONE, "account_login account_logout account_signup account_inactive invited"),
    **allow(EVERYONE, "account_reset_password account_reset_password_done"),
    **allow(EVERYONE, "account_reset_password_from_key account_reset_password_from_key_done"),
    **allow(EVERYONE, "account_confirm_email account_email_verification_sent"),
    **allow(EVERYONE, "socialaccount_login_cancelled"),
    # Closed until a provider is configured, a login is under way, or while the site has an admin.
    **allow(NOBODY, "openid_connect_login openid_connect_callback first_admin"),
    **allow(NOBODY, "socialaccount_signup socialaccount_login_error"),
    # A member's account. Revoking and undoing answer alike for any id, and touch only one's own.
    **allow(MEMBERS, "account account_email account_change_password account_set_password"),
    **allow(MEMBERS, "account_confirm_login_code account_reauthenticate socialaccount_connections"),
    **allow(MEMBERS, "account_request_reauthentication_code account_confirm_reauthentication_code"),
    **allow(MEMBERS, "import_history export_history download_history delete_account"),
    **allow(MEMBERS, "tokens revoke_token revoke_invitation undo_import"),
    **allow(ONLY_OWNER, "import_result choose_match"),
    **allow(ADMINS, "invitations"),
    # The API
    **allow(EVERYONE, "api:openapi-json api:openapi-view"),
    **allow(NOBODY, "api:api-root unknown_operation"),
    **allow(MEMBERS, "api:picks api:search api:film api:similar"),
    **allow(MEMBERS, "api:list_opinions api:change_opinion api:clear_opinion"),
    **allow(MEMBERS, "api:watchlist api:add_to_watchlist api:take_off_watchlist"),
    # Admin
    **allow(REVIEWERS, "admin/login/ admin:login admin:index admin:app_list"),
    **allow(REVIEWERS, "admin:password_change admin:password_change_done admin:jsi18n"),
    **allow(REVIEWERS, "admin:view_on_site"),
    **allow(EVERYONE, "admin:logout"),
    **allow(NOBODY, "admin:autocomplete admin/(?P<url>.*)$"),
    **allow(ADMINS, "status admin:auth_user_password_change"),
    **model_admin("auth_group", view=ADMINS, add=ADMINS, delete=ADMINS),
    **model_admin("accounts_member", view=ADMINS, add=ADMINS, delete=ADMINS),
    **model_admin("catalog_film", view=ADMINS, add=ADMINS, delete=ADMINS),
    **model_admin("catalog_communityset", view=ADMINS, add=NOBODY, delete=NOBODY),
    **allow(ADMINS, "admin:catalog_sources_changelist admin:catalogue_activity"),
    **model_admin("recommender_explanation", view=REVIEWERS, add=NOBODY, delete=NOBODY),
    **allow(REVIEWERS, "admin:export_explanations admin:recommender_reception_changelist"),
    **model_admin("recommender_trainingrun", view=ADMINS, add=NOBODY, delete=NOBODY),
    **allow(ADMINS, "admin:retrain admin:training_progress admin:compare_runs admin:make_live"),
    **model_admin("recommender_tuning", view=ADMINS, add=NOBODY, delete=NOBODY),
    **allow(ADMINS, "admin:choose_tuning"),
    **allow(ADMINS, "admin:recommender_preview_changelist admin:recommender_survey_changelist"),
}

# What a browser may keep, because it is the same for everyone.
CACHEABLE = {"poster"}
