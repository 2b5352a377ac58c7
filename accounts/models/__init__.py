from accounts.models.guests import GuestTap
from accounts.models.imports import HistoryImport, ImportedFilm, Rematch
from accounts.models.keys import ApiToken, Invitation
from accounts.models.members import Member
from accounts.models.opinions import Opinion

__all__ = [
    "ApiToken",
    "GuestTap",
    "HistoryImport",
    "ImportedFilm",
    "Invitation",
    "Member",
    "Opinion",
    "Rematch",
]
