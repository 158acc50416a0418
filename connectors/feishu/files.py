"""Files and pictures, to and from a chat."""

from pathlib import PurePath
from urllib.parse import quote

from connectors.errors import MaybeTaken
from connectors.feishu import transport

LARGEST_FILE = 30 * 1000 * 1000
LARGEST_IMAGE = 10 * 1000 * 1000
IMAGE_STARTS = (b"\x89PNG", b"\xff\xd8\xff")


def shows_as_image(name: str, data: bytes) -> bool:
    is_picture = PurePath(name).suffix.lower() in (".png", ".jpg", ".jpeg") and data.startswith(IMAGE_STARTS)
    return is_picture and len(data) <= LARGEST_IMAGE


def upload(name: str, data: bytes, as_image: bool) -> str:
    """Returns the key that a message names it by."""
    if as_image:
        path, key, form = "/im/v1/images", "image_key", {"image_type": "message", "image": ("image", data)}
    else:
        path, key, form = "/im/v1/files", "file_key", {"file_type": "stream", "file_name": name, "file": ("file", data)}
    uploaded = transport.upload(path, form)
    if isinstance(uploaded, dict) and uploaded.get(key):
        return str(uploaded[key])
    raise MaybeTaken("Feishu took the file, but gave no key for it")


def download(message_id: str, file_key: str, is_image: bool) -> bytes:
    """What a person sent to the bot."""
    path = f"/im/v1/messages/{quote(message_id, safe='')}/resources/{quote(file_key, safe='')}"
    return transport.download(path, {"type": "image" if is_image else "file"}, is_polling=False)


def download_own(file_key: str, is_image: bool) -> bytes:
    """What the bot itself uploaded."""
    return transport.download(
        f"/im/v1/{'images' if is_image else 'files'}/{quote(file_key, safe='')}", {}, is_polling=False
    )
