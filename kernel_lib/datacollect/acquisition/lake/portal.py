"""Search a CKAN portal, and fetch its files. Only the words and the chosen ids are sent."""

import json
import re
import socket
from collections.abc import Iterator
from http.client import HTTPException
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, build_opener

from datacollect.acquisition.lake.files import MOST_BYTES, SUFFIXES
from datacollect.core.errors import InputError
from datacollect.core.progress import chunks
from datacollect.core.reading.read_table import suffix_of
from datacollect.core.writing import replacing, write_whole

_SECONDS = 30
_BLOCK = 2**20
_MOST_ANSWER_BYTES = 2**26
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def fetched_folder(workspace: Path) -> Path:
    return workspace / "lake" / "fetched"


class Portal(HTTPRedirectHandler):
    def __init__(self, url: str) -> None:
        if not isinstance(url, str) or not re.match(r"https?://[^/\s]", url):
            raise InputError(f"portal={url!r} is no web address. Pass one that starts https://.")
        self.url = re.sub(r"(/api(/3)?(/action)?|/dataset)?/*$", "", url, count=1)
        self.host = urlsplit(url).netloc.rpartition("@")[2]

    def search(self, words: str, k: int) -> list[dict[str, Any]]:
        """The files that can be read as tables, in the portal's order of their data sets."""
        answer = self._ask("package_search", q=words, rows=k)
        try:
            hits = [
                {
                    "table": name,
                    "why": f"On {self.host}: {package.get('title') or package['name']}",
                    "resource": str(resource["id"]),
                }
                for package in answer["results"]
                for resource, name in self._tables(package)
            ]
        except _MALFORMED as error:
            raise self._no_portal() from error
        return hits[:k]

    def fetch(self, resource_id: str, folder: Path) -> Path:
        """Download a file, and keep what the portal says about it."""
        try:
            owner = self._ask("resource_show", id=resource_id)["package_id"]
            package = self._ask("package_show", id=owner)
            tables = {resource["id"]: (resource, name) for resource, name in self._tables(package)}
            if resource_id not in tables:
                raise InputError(f"{resource_id!r} is no table. Choose a resource from a search.")
            described = _as_package(package, list(tables.values()))
            url, name = str(tables[resource_id][0]["url"]), tables[resource_id][1]
        except InputError:
            raise
        except _MALFORMED as error:
            raise self._no_portal() from error
        with replacing(folder / name) as draft, draft.open("wb") as file:
            file.writelines(self._read(url, MOST_BYTES))
        write_whole((folder / name).with_name("datapackage.json"), json.dumps(described))
        return folder / name

    def _tables(self, package: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
        """Each file with its name in the lake. No text of the portal's can lead out of it."""
        for resource in package.get("resources") or []:
            file = urlsplit(resource.get("url") or "").path.rpartition("/")[2]
            declared = "." + str(resource.get("format")).lower().lstrip(".")
            suffix = Path(file).suffix.lower()
            if suffix_of(file) != suffix and suffix_of(file) in SUFFIXES:
                suffix = suffix_of(file) + suffix
            elif suffix not in SUFFIXES:
                suffix = "" if suffix == ".zip" or declared not in SUFFIXES else declared
            if suffix and resource.get("url"):
                title = _safe(str(resource.get("name") or file).removesuffix(suffix))
                own = f"{title}-{_safe(resource['id'])[:8]}{suffix}"
                yield resource, f"{_safe(self.host)}/{_safe(package['name'])}/{own}"

    def _ask(self, action: str, **query: object) -> Any:
        url = f"{self.url}/api/3/action/{action}?{urlencode(query)}"
        raw = b"".join(self._read(url, _MOST_ANSWER_BYTES))
        try:
            answer = json.loads(raw)
            if answer["success"]:
                return answer["result"]
            cause = answer["error"].get("message", answer["error"])
        except _MALFORMED as error:
            raise self._no_portal() from error
        raise InputError(f"{self.host} refused the request ({cause}). Check it on the portal.")

    def _no_portal(self) -> InputError:
        return InputError(f"{self.url} does not answer as a CKAN portal does. Check the address.")

    def _read(self, url: str, most: int) -> Iterator[bytes]:
        try:
            self._allow(url)
            with build_opener(self).open(url, timeout=_SECONDS) as answer:
                size = answer.length
                if (size or 0) <= most:
                    for _ in chunks(most if size is None else size + 1, _BLOCK, "Downloading"):
                        block = answer.read(_BLOCK)
                        yield block
                        if len(block) < _BLOCK:
                            if answer.length:
                                raise HTTPException("the answer was cut short")
                            return
        except (OSError, HTTPException, UnicodeError) as error:
            cause = f"status {error.code}" if isinstance(error, HTTPError) else error
            raise InputError(f"Cannot get {url} ({cause}). Check the address.") from error
        raise InputError(f"{url} is over {most >> 20:,} MB. Download a part of it yourself.")

    def _allow(self, url: str) -> None:
        """A portal may point to files elsewhere on the web, but not into the user's network."""
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            if parts.netloc.rpartition("@")[2] == self.host:
                return
            found = socket.getaddrinfo(parts.hostname, None)
            if all(ip_address(address[4][0]).is_global for address in found):
                return
        raise InputError(
            f"The portal points to {url}, which is not on the public web. "
            "If you trust it, download the file into a folder of the lake yourself."
        )

    def redirect_request(self, *arguments: Any) -> Any:
        self._allow(arguments[-1])
        return super().redirect_request(*arguments)


def _safe(text: object) -> str:
    return re.sub(r"[^\w.-]+", "_", str(text)).strip("._")[:80] or "x"


def _as_package(
    package: dict[str, Any], tables: list[tuple[dict[str, Any], str]]
) -> dict[str, Any]:
    return {
        "title": package.get("title"),
        "description": package.get("notes"),
        "keywords": [tag["name"] for tag in package.get("tags") or []],
        "licenses": [{"name": package.get("license_title")}],
        "resources": [
            {"path": name.rpartition("/")[2], "description": resource.get("description")}
            for resource, name in tables
        ],
    }
