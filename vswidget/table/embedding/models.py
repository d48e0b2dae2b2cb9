"""Pretrained models, by a name on the Hugging Face hub or a folder. None may bring code of its own."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from ...engine.arrays import Floats
from ..frames import extra

DEFAULTS = {
    "text": "sentence-transformers/all-MiniLM-L6-v2",  # 90 MB, Apache-2.0, and quick enough without a GPU
    "picture": "facebook/dinov2-small",  # 90 MB, Apache-2.0, and trained for likeness rather than for fixed classes
}

Model = Callable[[Sequence[Any]], Floats]


@lru_cache(maxsize=2)  # one for text and one for pictures
def load(name: str, medium: str, version: str) -> Model:
    """`version` only keeps a folder that has changed from being served from memory."""
    extra("sentence_transformers", "embed")
    try:
        return _text_model(name) if medium == "text" else _picture_model(name)
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ValueError(f"embed= could not load {name!r} as a model for {medium}s: {reason}") from error


def _text_model(name: str) -> Model:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, trust_remote_code=False)
    return lambda texts: model.encode(list(texts), show_progress_bar=False)


def _picture_model(name: str) -> Model:
    import torch
    from transformers import AutoImageProcessor, AutoModel

    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    prepare = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
    model = AutoModel.from_pretrained(name, trust_remote_code=False).to(device)
    model = getattr(model, "vision_model", model)  # CLIP and its kin also hold a model for text

    def embed(images: Sequence[Any]) -> Floats:
        with torch.inference_mode():
            output = model(prepare(images=list(images), return_tensors="pt")["pixel_values"].to(device, model.dtype))
        # A plain ViT's pooling layer is untrained, so transformers give their first token instead.
        hidden = output.last_hidden_state
        return (hidden[:, 0] if hidden.ndim == 3 else output.pooler_output.flatten(1)).float().cpu().numpy()

    return embed
