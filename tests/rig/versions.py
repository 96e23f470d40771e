"""A workbook's versions, asked for as the panel asks."""

from calc_agent.model.requests import Apply, Begin, ListVersions, MarkVersion, RestoreVersion
from calc_agent.model.tools.write import Write
from rig.office import properties

FILTERS = {
    ".ods": "calc8",
    ".xlsx": "Calc MS Excel 2007 XML",
    ".xls": "MS Excel 97",
    ".csv": "Text - txt - csv (StarCalc)",
}


def ask(book, sheets=None):
    """Begin an answer as the panel does."""
    book.request(Begin(book.job.book, sheets, keep_versions=True))


def write(book, address, value):
    (change,) = book.request(Apply(book.job.book, [Write(address, [[value]], overwrite=True)])).changes
    return change


def versions(book):
    return book.request(ListVersions(book.job.book))


def kinds(book):
    return [version.kind for version in versions(book)]


def mark(book, label="Morning"):
    return book.request(MarkVersion(book.job.book, label))


def restore(book, number):
    """The book then stands for the reloaded document."""
    identity = book.request(RestoreVersion(book.job.book, number))
    documents = book.office.service("com.sun.star.frame.Desktop").Components
    book.document = next(document for document in documents if identity == document.RuntimeUID)
    book.begin()


def save_as(book, path, **options):
    book.document.storeAsURL(path.as_uri(), properties(FilterName=FILTERS[path.suffix], **options))
