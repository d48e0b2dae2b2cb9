"""Pretrained models, by a name on the Hugging Face hub or a folder. None may bring code of its own."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...engine.arrays import Floats
from ..frames import extra
from ..pictures import is_remote

DEFAULTS = {
    "text": "sentence-transformers/all-MiniLM-L6-v2",  # 90 MB, Apache-2.0, and quick enough without a GPU
    "picture": "facebook/dinov2-small",  # 90 MB, Apache-2.0, and trained for likeness rather than for fixed classes
}

PREFIXES = {r"(^|[/_-])e5-(small|base|large)(?!-instruct)": "query: "}
"""By name, what the cards of models ask for before each text, where their configuration does not."""
LEAST_VERSION = 6  # of sentence-transformers: earlier ones run the code in a model's folder

Model = Callable[[Sequence[Any]], Floats]


def model_name(given: "str | os.PathLike[str]") -> str:
    """A folder is written so that it is never asked of the hub, also once it is gone."""
    name = os.fspath(given)
    if is_remote(name):
        raise ValueError(f"embed= names {name!r}, which is on another computer. Copy the folder, or mount it.")
    if is_folder(name):
        return name
    path = Path(name)
    could_be_on_the_hub = isinstance(given, str) and re.fullmatch(r"[\w.-]+(/[\w.-]+)?", name)
    has_a_folder = path.is_dir() or ("/" in name and path.parent.is_dir() and name not in DEFAULTS.values())
    return name if could_be_on_the_hub and not has_a_folder else f"./{name}"


def is_folder(name: str) -> bool:
    return name.startswith((".", "~", "/", "\\")) or Path(name).is_absolute()


def revision_of(name: str, medium: str) -> str:
    """The hub's commit, or a digest of a folder's files."""
    if is_folder(name := model_name(name)):
        folder = Path(name).expanduser().resolve()
        if not folder.is_dir():
            raise ValueError(f"embed= names the folder {name!r}, but there is none at {folder}.")
        files = (file for file in sorted(folder.rglob("*")) if file.is_file())
        visible = [file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
        return _digest(folder, tuple((file, file.stat().st_size, file.stat().st_mtime_ns) for file in visible))
    return _commit(_on_the_hub(name, medium), medium)


@lru_cache(maxsize=2)  # one for text and one for pictures
def load(name: str, medium: str, revision: str, configured: bool) -> Model:
    """Without `configured` it is run as the first release did, for the models that were saved then."""
    _check_library()
    if is_folder(name := model_name(name)):
        place = str(Path(name).expanduser().resolve())
        options = dict[str, Any](local_files_only=True)
    else:
        place, options = _on_the_hub(name, medium), {"revision": revision}
    try:
        return (_text_model if medium == "text" else _picture_model)(place, configured, options)
    except (OSError, ValueError) as error:
        raise _not_loaded(name, medium, error) from error


def _check_library() -> None:
    version = extra("sentence_transformers", "embed").__version__
    if int(version.partition(".")[0]) < LEAST_VERSION:
        raise ImportError(
            f"sentence-transformers {version} can run code from a model's files. "
            f"Run `pip install 'sentence-transformers>={LEAST_VERSION}'`."
        )


def _on_the_hub(name: str, medium: str) -> str:
    """sentence-transformers takes a bare name for one of its own, unless it is that of an original model."""
    if medium != "text" or "/" in name:
        return name
    _check_library()
    from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

    return name if name.lower() in ORIGINAL_TRANSFORMER_MODELS else f"sentence-transformers/{name}"


@lru_cache(maxsize=16)
def _commit(name: str, medium: str) -> str:
    """Without a network, that of the copy at hand."""
    _check_library()
    from huggingface_hub import hf_hub_download

    errors = []
    for file in ("config.json", "modules.json"):
        try:
            return Path(hf_hub_download(name, file)).parent.name
        except (OSError, ValueError) as error:
            errors.append(error)
    raise _not_loaded(name, medium, errors[0]) from errors[0]


@lru_cache(maxsize=16)
def _digest(folder: Path, files: tuple[tuple[Path, int, int], ...]) -> str:
    digest = hashlib.sha256()
    for file, _, _ in files:
        if file.suffix != ".md":  # a model's card is no part of it
            with file.open("rb") as opened:
                digest.update(
                    file.relative_to(folder).as_posix().encode() + hashlib.file_digest(opened, "sha256").digest()
                )
    return f"sha256:{digest.hexdigest()[:32]}"


def _not_loaded(name: str, medium: str, error: Exception) -> ValueError:
    reason = str(error).strip().partition("\n")[0]
    return ValueError(f"embed= could not load {name!r} as a model for {medium}s: {reason}")


def _text_model(place: str, configured: bool, options: dict[str, Any]) -> Model:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(place, trust_remote_code=False, **options)
    prompt = _prompt(place, model.prompts) if configured and not model.default_prompt_name else None
    return lambda texts: model.encode(list(texts), prompt=prompt, show_progress_bar=False)


def _prompt(place: str, prompts: dict[str, str]) -> str | None:
    """The model's own prompt for features, or else for documents."""
    by_name = {name.lower(): prompt for name, prompt in prompts.items() if prompt}
    own = (by_name[name] for name in ("classification", "document", "passage") if name in by_name)
    known = (prefix for pattern, prefix in PREFIXES.items() if re.search(pattern, place.lower()))
    return next(own, None) or next(known, None)


def _picture_model(place: str, configured: bool, options: dict[str, Any]) -> Model:
    import torch
    from transformers import AutoImageProcessor, AutoModel

    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    prepare = AutoImageProcessor.from_pretrained(place, trust_remote_code=False, **options)
    model, loading = AutoModel.from_pretrained(place, trust_remote_code=False, output_loading_info=True, **options)
    model = getattr(model, "vision_model", model).to(device)  # CLIP and its kin also hold a model for text
    # A classifier's checkpoint has no weights for the pooling layer, which would then be random.
    pools = configured and not any("pooler" in key for key in loading["missing_keys"])
    has_class_token = not configured or any(re.search("cls_token|class_embedding", key) for key in model.state_dict())

    def embed(images: Sequence[Any]) -> Floats:
        with torch.inference_mode():
            output = model(prepare(images=list(images), return_tensors="pt")["pixel_values"].to(device, model.dtype))
        hidden = output.last_hidden_state
        pooled = getattr(output, "pooler_output", None)
        if pooled is not None and (pools or hidden.ndim == 4):
            features = pooled.flatten(1)
        elif hidden.ndim == 4:
            features = hidden.mean(dim=(2, 3))
        else:
            features = hidden[:, 0] if has_class_token else hidden.mean(dim=1)
        return features.float().cpu().numpy()

    return embed
