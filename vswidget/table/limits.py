"""How much a session takes. docs/limits.md gives the reasons."""

MAX_QUESTIONS = 32
MAX_REPEATED_QUESTIONS = 8
MAX_COLUMNS = 4_096
MAX_ANSWERS = 20_000
MAX_PUBLISHED_ANSWERS = 1_000
MAX_REPRESENTATIVES = 5_000


def check(count: int, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        raise ValueError(f"{count:,} {what} is past the limit of {limit:,}. {remedy}")
