"""Keeping passwords unreadable in the database, in backups and in Redis. The cryptography is libsodium's."""

import hashlib

from django.conf import settings
from nacl.encoding import Base64Encoder
from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox
from nacl.secret import SecretBox


class WrongKey(ValueError):
    pass


def seal(secret: str) -> str:
    """Under the data key, which no backup holds."""
    return _box().encrypt(secret.encode(), encoder=Base64Encoder).decode() if secret else ""


def unseal(sealed: str) -> str:
    try:
        return _box().decrypt(sealed.encode(), encoder=Base64Encoder).decode() if sealed else ""
    except (CryptoError, ValueError):
        raise WrongKey("It was not sealed with this data key.") from None


def _box() -> SecretBox:
    return SecretBox(hashlib.sha256(settings.QINGHAI_DATA_KEY.encode()).digest())


class Addressee:
    """One process. Anyone who knows its `address` can seal for it, and its key never leaves its memory."""

    def __init__(self) -> None:
        self._key = PrivateKey.generate()
        self.address = bytes(self._key.public_key).hex()

    def open(self, sealed: bytes) -> bytes:
        try:
            return SealedBox(self._key).decrypt(sealed)
        except CryptoError:
            raise WrongKey("It was not sealed for this process.") from None


def seal_for(address: str, data: bytes) -> bytes:
    try:
        return SealedBox(PublicKey(bytes.fromhex(address))).encrypt(data)
    except (CryptoError, ValueError):
        raise WrongKey("That is not a process's address.") from None
