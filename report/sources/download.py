"""One HTTP request with a true deadline and a size cap. No error that leaves here holds the address, or so the key."""

import logging
import queue
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass

import requests
import urllib3

MAX_BYTES = 20_000_000  # after decompression
SILENCE_SECONDS = 20  # a connection that hangs is given up early enough to try another


class DownloadError(Exception):
    """No whole reply came. Another try may do better."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes


def _holds_no_key(record: logging.LogRecord) -> bool:
    return "api_key=" not in record.getMessage()


for _name in ("urllib3.connectionpool", "urllib3.connection"):  # these log whole addresses
    logging.getLogger(_name).addFilter(_holds_no_key)


def download(url: str, query: Mapping[str, str], deadline: float) -> Response:
    """GET, ending by `deadline` on the monotonic clock.

    A socket's timeout starts again with every byte and does not cover name look-ups, so the request runs in a thread
    that can be left behind.
    """
    outcome: queue.SimpleQueue[Response | str] = queue.SimpleQueue()
    threading.Thread(target=lambda: outcome.put(_attempt(url, query, deadline)), daemon=True).start()
    try:
        result = outcome.get(timeout=max(0, deadline - time.monotonic()))
    except queue.Empty:
        result = "no whole reply came in time"
    if isinstance(result, str):
        raise DownloadError(result)
    return result


def _attempt(url: str, query: Mapping[str, str], deadline: float) -> Response | str:
    try:
        return _get(url, query, deadline)
    except DownloadError as error:
        return str(error)
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        return "no whole reply came in time"
    except requests.exceptions.SSLError:
        return "the secure connection failed"
    except requests.ConnectionError:
        return "the connection failed"
    except urllib3.exceptions.HTTPError:
        return "the reply was cut short"
    except Exception as error:  # its text may hold the key, and a thread would print it
        return f"the request failed with {type(error).__name__}"


def _get(url: str, query: Mapping[str, str], deadline: float) -> Response:
    with requests.Session() as session:
        request = session.prepare_request(requests.Request("GET", url, params=query))
        route = session.merge_environment_settings(url, {}, stream=True, verify=None, cert=None)
        silence = min(SILENCE_SECONDS, max(0.01, deadline - time.monotonic()))
        # The adapter follows no redirect, which could carry the key to another host.
        adapter, verify = session.get_adapter(url), route["verify"] or True
        with adapter.send(request, stream=True, timeout=silence, verify=verify, proxies=route["proxies"]) as reply:
            body = bytearray()
            while chunk := reply.raw.read1(65_536, decode_content=True):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise DownloadError(f"the reply is larger than {MAX_BYTES // 10**6} MB")
                if time.monotonic() > deadline:
                    raise requests.Timeout
            return Response(reply.status_code, reply.headers, bytes(body))
