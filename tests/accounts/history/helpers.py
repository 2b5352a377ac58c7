import io
import zipfile

from accounts.history.dated_feedback import FIELDS, DatedFeedback

PLAIN = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
IMDB = "Const,Your Rating,Date Rated,Title,Original Title,Title Type,Year\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def opinions_of(member):
    rows = member.opinions.values_list("film_id", *FIELDS)
    return {film_id: DatedFeedback(*rest) for film_id, *rest in rows}


def stars_of(member):
    return dict(member.opinions.values_list("film__title", "stars"))
