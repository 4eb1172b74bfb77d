"""Encrypting a signing key by the installation's secret: scrypt, then AES-256-GCM bound to the key's id."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

_SALT_BYTES = 16
_NONCE_BYTES = 12


def encrypt(private_key: bytes, key_id: str, secret: str, random: Random) -> bytes:
    salt, nonce = random.randbytes(_SALT_BYTES), random.randbytes(_NONCE_BYTES)
    return salt + nonce + _cipher(secret, salt).encrypt(nonce, private_key, key_id.encode())


def decrypt(encrypted: bytes, key_id: str, secrets: Iterable[str]) -> tuple[bytes, str] | None:
    """The private key and the secret that fits, if one does."""
    salt, rest = encrypted[:_SALT_BYTES], encrypted[_SALT_BYTES:]
    for secret in secrets:
        with suppress(InvalidTag):
            return _cipher(secret, salt).decrypt(
                rest[:_NONCE_BYTES], rest[_NONCE_BYTES:], key_id.encode()
            ), secret
    return None


def _cipher(secret: str, salt: bytes) -> AESGCM:
    return AESGCM(Scrypt(salt, length=32, n=2**14, r=8, p=1).derive(secret.encode()))
