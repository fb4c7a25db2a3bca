"""The one error that a lecture's author sees."""

from sphinx.errors import SphinxError


class LectureError(SphinxError):
    category = "A lecture cannot be built"
