"""Tasks on text and pictures, from the public tables with real labels."""

from pathlib import Path

from .plan import Plan
from .tasks import Task, load_table

MARKS = (25, 50, 100)
ROWS = 5_000
TEXTS = {
    "text-sms-spam": ("text_sms_spam", "label"),
    "text-alexa-reviews": ("mixed_alexa_reviews", "label"),
    "text-trec-location": ("text_trec_questions", "label == 'location'"),
    "text-clinc-travel": ("text_clinc_domains", "label == 'travel'"),
    "text-banking-refund": ("text_banking77", "label == 'request_refund'"),
}
MORE_TEXTS = {
    "text-trec-abbreviation": ("text_trec_questions", "label == 'abbreviation'"),
    "text-trec-number": ("text_trec_questions", "label == 'number'"),
    "text-banking-top-up": ("text_banking77", "label.str.contains('top_up')"),
    "text-banking-pending": ("text_banking77", "label.str.contains('pending')"),
    "text-clinc-work": ("text_clinc_domains", "label == 'work'"),
    "text-clothing-skirts": ("mixed_clothing_reviews", "product_class == 'Skirts'"),
    "text-clothing-swimwear": ("mixed_clothing_reviews", "product_class == 'Swim'"),
    "text-clothing-outerwear": ("mixed_clothing_reviews", "product_class == 'Outerwear'"),
    "text-clothing-shorts": ("mixed_clothing_reviews", "product_class == 'Shorts'"),
    "text-banking-compromised": ("text_banking77", "label == 'compromised_card'"),
    "text-emotions-amusement": ("tags_goemotions", "label.str.join(' ').str.contains('amusement')"),
    "text-emotions-sadness": ("tags_goemotions", "label.str.join(' ').str.contains('sadness')"),
    "text-nlupp-cancel": ("tags_nlupp_banking", "label.str.join(' ').str.contains('cancel')"),
}
"""The model of words was tuned on these too."""
OTHER_TEXTS = {
    "text-banking-pin-blocked": ("text_banking77", "label == 'pin_blocked'"),
    "text-banking-card-arrival": ("text_banking77", "label == 'card_arrival'"),
    "text-banking-exchange": ("text_banking77", "label.str.contains('exchange')"),
    "text-clinc-home": ("text_clinc_domains", "label == 'home'"),
    "text-clinc-cars": ("text_clinc_domains", "label == 'auto_and_commute'"),
    "text-trec-human": ("text_trec_questions", "label == 'human'"),
    "text-emotions-gratitude": ("tags_goemotions", "label.str.join(' ').str.contains('gratitude')"),
    "text-emotions-fear": ("tags_goemotions", "label.str.join(' ').str.contains('fear')"),
    "text-nlupp-fees": ("tags_nlupp_banking", "label.str.join(' ').str.contains('fees')"),
    "text-clothing-jeans": ("mixed_clothing_reviews", "product_class == 'Jeans'"),
    "text-clothing-sleepwear": ("mixed_clothing_reviews", "product_class == 'Sleep'"),
    "text-clothing-not-recommended": ("mixed_clothing_reviews", "~label"),
}
"""No constant was chosen on these labels."""


def text_tasks(plan: Plan, texts: dict[str, tuple[str, str]] = TEXTS) -> list[Task]:
    return [
        _task(name, folder, table, "text", truth, ROWS)
        for name, (table, truth) in texts.items()
        for folder, _ in _files(plan, table)
    ]


def picture_tasks(plan: Plan) -> list[Task]:
    """Each class against the rest."""
    return [
        _task(f"picture-{name}", folder, table, "image", f"label == {name!r}", ROWS)
        for folder, table in _files(plan, "image_clothing")
        for name in sorted(load_table(folder, f"labeled/{table}", ROWS)["label"].unique())
    ]


def review_tasks(plan: Plan) -> list[Task]:
    return [
        _task(table.removeprefix("text_").replace("_", "-"), folder, table, "title text", "label", None)
        for folder, table in _files(plan, "text_review_*")
    ]


def _files(plan: Plan, pattern: str) -> list[tuple[Path, str]]:
    return [(folder, Path(name).name) for folder, name in plan.tables(f"labeled/{pattern}")]


def _task(name: str, folder: Path, table: str, columns: str, truth: str, rows: int | None) -> Task:
    return Task(name, folder, f"labeled/{table}", "all", MARKS, (tuple(columns.split()),), (truth,), rows=rows)
