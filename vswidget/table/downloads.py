"""Fetching the URLs of pictures: several at a time, and each once, into a folder that lasts as long as the process."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from urllib.parse import quote, urlsplit

AT_ONCE = 8  # about what a browser asks of one server
TIMEOUT = 20  # seconds: one dead server must not hold up a table
KEPT_BYTES = 2**30  # between readings, for the page to show

_failures: dict[str, str] = {}


def fetch_all(urls: Iterable[str], most: int) -> Iterator[None]:
    """Afresh, yielding as each is done. `most` is the number of bytes past which a download stops."""
    _forget_oldest()
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        yield from pool.map(lambda url: _fetch(url, most), urls)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def content(url: str, most: int) -> bytes:
    if url not in _failures and not _place(url).exists():
        _fetch(url, most)
    if url in _failures:
        raise OSError(_failures[url])
    return _place(url).read_bytes()


def _fetch(url: str, most: int) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(_encoded(url), timeout=TIMEOUT) as response:
            partial = _place(url).with_suffix(f".{get_ident()}")
            partial.write_bytes(response.read(most + 1))
        partial.replace(_place(url))
        _failures.pop(url, None)
    except HTTPException:
        _failures[url] = "the download broke off"
    except (OSError, ValueError) as error:
        _failures[url] = str(error)


def _encoded(url: str) -> str:
    """Spaces and accents as a browser sends them. What is already encoded stays."""
    parts = urlsplit(url)
    safe = "%/:=&?~+!$,;'@()*[]"
    host = parts.netloc if parts.netloc.isascii() else parts.netloc.encode("idna").decode()
    return parts._replace(netloc=host, path=quote(parts.path, safe), query=quote(parts.query, safe)).geturl()


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="vswidget-", ignore_cleanup_errors=True)


def _place(url: str) -> Path:
    return Path(_folder().name, hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest())


def _forget_oldest() -> None:
    files = {file: file.stat() for file in Path(_folder().name).iterdir() if not file.suffix}
    kept = 0
    for file in sorted(files, key=lambda file: -files[file].st_mtime):
        kept += files[file].st_size
        if kept > KEPT_BYTES:
            file.unlink(missing_ok=True)
