"""The providers that an installation is set up with."""

from typing import Self
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import BaseModel, ConfigDict, Field, SecretStr, TypeAdapter, ValidationError, model_validator

MAX_PROVIDERS = 10


def is_secure(url: str) -> bool:
    parts = urlsplit(url)
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return local or (parts.scheme == "https" and bool(parts.hostname))


class ProviderConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    id: str = Field(pattern=r"^[a-z0-9-]{1,32}$")
    name: str = Field(min_length=1, max_length=40)
    issuer: str
    client_id: str = Field(min_length=1)
    client_secret: SecretStr = SecretStr("")
    # Apple gives no secret, but a key to sign one with.
    team_id: str = ""
    key_id: str = ""
    private_key: SecretStr = SecretStr("")

    @property
    def is_apple(self) -> bool:
        return bool(self.team_id)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not is_secure(self.issuer):
            raise ValueError("the issuer must be an https:// URL")
        apple = (self.team_id, self.key_id, self.private_key.get_secret_value())
        if any(apple) if self.client_secret.get_secret_value() else not all(apple):
            raise ValueError("give either client_secret or, for Apple, team_id, key_id and private_key")
        if self.is_apple:
            try:
                key = load_pem_private_key(apple[2].encode(), None)
            except (ValueError, TypeError):
                key = None
            if not isinstance(key, ec.EllipticCurvePrivateKey) or key.curve.name != "secp256r1":
                raise ValueError("private_key must be the text of Apple's .p8 file")
        return self


def read_providers(json_list: str) -> list[ProviderConfig]:
    """Raises a ValueError that repeats none of the text, which holds secrets."""
    try:
        providers = TypeAdapter(list[ProviderConfig]).validate_json(json_list or "[]")
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, each['loc'])) or 'list'}: {each['msg']}" for each in error.errors())
        raise ValueError("; ".join(problems)) from None
    if len({provider.id for provider in providers}) < len(providers) or len(providers) > MAX_PROVIDERS:
        raise ValueError(f"must be at most {MAX_PROVIDERS} providers, each with an id of its own")
    return providers
