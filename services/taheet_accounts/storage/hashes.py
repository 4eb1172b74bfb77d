"""The form in which tokens, codes and other private lookup keys are stored."""

import hashlib


def digest(*parts: object) -> str:
    """For values too random to guess, and for keys that lapse soon. Passwords get Argon2."""
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()
