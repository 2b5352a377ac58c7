from accounts.models.guests import GuestTap
from accounts.models.imports import HistoryImport, ImportedFilm, Rematch
from accounts.models.keys import ApiToken, FirstAdminLink, Invitation
from accounts.models.members import Member
from accounts.models.opinions import Edit, Opinion

__all__ = [
    "ApiToken",
    "Edit",
    "FirstAdminLink",
    "GuestTap",
    "HistoryImport",
    "ImportedFilm",
    "Invitation",
    "Member",
    "Opinion",
    "Rematch",
]
