"""How much a session takes."""

MAX_QUESTIONS = 32  # each is fitted after every answer
MAX_REPEATED_QUESTIONS = 8  # each doubles the work of combining
MAX_COLUMNS = 4_096  # wider embeddings should be reduced first
MAX_ANSWERS = 20_000  # with more, an ordinary classifier is the better tool
MAX_PUBLISHED_ANSWERS = 1_000  # their cone has a dimension for each answer
MAX_REPRESENTATIVES = 5_000  # halving is cubic
MAX_CLASSES = 200  # each has its own function over the rows
MAX_CLASS_NAME = 200  # longer text is a cell, given by mistake
MAX_HINTS = 50  # each is weighed after every answer
MAX_DESCRIPTION = 1_000  # letters, for each class on every card
MAX_NOTE = 20_000  # letters of a note or of the guidelines, which every screen carries
MAX_BATCH = 500  # each row takes a round, and a model goes stale without answers
MAX_NESTING = 32  # of combine=: as many levels as there may be questions


def check(count: int, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        raise ValueError(f"{count:,} {what} is past the limit of {limit:,}. {remedy}")
