"""The forms of text, picture and vector columns, and of the spaces that weigh them."""

from functools import partial
from typing import Any

from scipy import sparse

from ...engine.data.axes import VectorAxis
from ...engine.data.vectors import Vectors
from ...engine.spaces.linear.design import Design, Weights
from ...engine.spaces.linear.families import PlainColumns
from ...engine.spaces.linear.space import LinearSpace
from ...table.embedding.embedder import Embedder
from ...table.embedding.scaling import Scaling
from ...table.embedding.words import Lexicon
from ...table.encoders.pictures import BY_PIXELS, FetchingEncoder, PictureEncoder
from ...table.encoders.rich import Meaning
from ...table.encoders.text import TextEncoder, WordEncoder
from ...table.encoders.vectors import SparseEncoder, VectorEncoder
from .forms import form

_UNUSED: Any = None


def _embedder(embedder: Embedder) -> list[Any]:
    """A pretrained model goes by its name, and the built-in reading of pixels by none."""
    if embedder != BY_PIXELS and not isinstance(embedder.model, str):
        raise ValueError(
            f"This model uses your own function, {embedder.name}, and a saved model holds no code. Give embed= "
            "a model's name or folder, or put the function's vectors in a column and learn from that."
        )
    return [None if embedder == BY_PIXELS else embedder.model, embedder.medium, embedder.revision, embedder.configured]


def _read_embedder(model: str | None, medium: str, revision: str | None = None, configured: bool = False) -> Embedder:
    return BY_PIXELS if model is None else Embedder(model, medium, revision, configured)


def _read_sparse(data: Any, indices: Any, indptr: Any, shape: tuple[int, int]) -> sparse.csr_array:
    matrix = sparse.csr_array((data, indices, indptr), shape)
    matrix.check_format()  # scipy would otherwise read past the arrays of a damaged file
    return matrix


_COLUMN = "field axis has_missing gaps"
form("text", TextEncoder, f"{_COLUMN} lexicon scaling meaning shares listed")
form("word", WordEncoder, "field word")
form("vector", VectorEncoder, f"{_COLUMN} width scaling")
form("sparse vector", SparseEncoder, f"{_COLUMN} width scaling used common topics")
form("picture", PictureEncoder, f"{_COLUMN} meaning")
form("picture url", FetchingEncoder, f"{_COLUMN} meaning")
form("lexicon", Lexicon, "words rarity pieces topics")
form("scaling", Scaling, "mean length anchors")
form("meaning", Meaning, "embedder scaling")
form("embedder", Embedder, "model medium revision configured", write=_embedder, read=_read_embedder)
form("vector axis", VectorAxis, "width")
form("vectors", Vectors, "dense words", write=lambda vectors: [vectors.dense, vectors.sparse], read=Vectors.of)
form("sparse matrix", sparse.csr_array, "data indices indptr shape", read=_read_sparse)
form("linear", LinearSpace, "design weights fuzz variance sharpness", read=partial(LinearSpace, _UNUSED))
form("design", Design, "shares bias")
form("weights", Weights, "intercept slopes")
form("plain columns", PlainColumns, "")
