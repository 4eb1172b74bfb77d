"""The settings of accounts."""

from pydantic import Field, SecretStr, field_validator

from taheet_accounts.mail.transports import SmtpServer, sender_address
from taheet_accounts.openid.config import read_providers
from taheet_accounts.tokens.lifetimes import LONGEST_LIFETIME_SECONDS
from taheet_platform.settings import ServiceSettings, SiteUrl

MIN_SECRET_LENGTH = 16


class AccountsSettings(ServiceSettings):
    access_token_seconds: int = Field(
        3600, ge=1, le=LONGEST_LIFETIME_SECONDS, description="How long an access token lasts."
    )
    session_idle_days: int = Field(365, ge=2, description="A refresh token ends after this long unused.")
    password_attempts_per_username: int = Field(
        10,
        ge=1,
        description="How many wrong passwords one username may be sent in a window. Each signed-in device "
        "has as many of its own.",
    )
    password_window_seconds: float = Field(
        900, gt=0, description="That window, which starts at the first wrong password."
    )
    public_url: SiteUrl = Field(
        "",
        description="Where players open the game, such as `https://taheet.example`. Links in mail and "
        "providers' redirects lead there.",
    )
    smtp_url: SecretStr = Field(
        SecretStr(""),
        description="`smtp://USER:PASSWORD@HOST:587` (STARTTLS, required), `smtps://` (TLS) or "
        "`smtp+insecure://`. With neither this nor a mail folder, no e-mail address is offered.",
    )
    smtp_ca_file: str = Field(
        "", description="The certificate authority of the SMTP server, in the place of the system's."
    )
    mail_from: str = Field("", description="The sender, such as `TAHEET <play@taheet.example>`.")
    mail_folder: str = Field("", description="Without an SMTP server, write mail to this folder as files.")
    oidc_providers: SecretStr = Field(
        SecretStr(""),
        description="OpenID Connect providers: a JSON list of objects with `id`, `name`, `issuer`, "
        "`client_id` and either `client_secret` or, for Apple, `team_id`, `key_id` and `private_key`.",
    )
    console_url: SiteUrl = Field(
        "", description="Where operators open the console. Their providers' redirects lead there."
    )
    operator_oidc_providers: SecretStr = Field(
        SecretStr(""),
        description="The providers that operators sign in with, in the form of the players' list.",
    )
    ban_hash_secret: SecretStr = Field(
        SecretStr(""),
        description="Keys the hashes that keep a banned, deleted account's address from returning; 16 "
        "characters or more. Without it, their whole key is in the database. Changing it frees them.",
    )
    signing_key_secret: SecretStr = Field(
        SecretStr(""),
        description="Encrypts the signing key in the database; 16 characters or more. Release 0.1.0 cannot "
        "read an encrypted key.",
    )
    signing_key_secret_also: SecretStr = Field(
        SecretStr(""), description="A second secret that only decrypts, for changing or removing the first."
    )

    @field_validator("smtp_url")
    @classmethod
    def _check_smtp_url(cls, url: SecretStr) -> SecretStr:
        if url.get_secret_value():
            SmtpServer.from_url(url.get_secret_value())
        return url

    @field_validator("mail_from")
    @classmethod
    def _check_mail_from(cls, sender: str) -> str:
        if sender:
            sender_address(sender)
        return sender

    @field_validator("oidc_providers", "operator_oidc_providers")
    @classmethod
    def _check_providers(cls, providers: SecretStr) -> SecretStr:
        read_providers(providers.get_secret_value())
        return providers

    @field_validator("ban_hash_secret", "signing_key_secret", "signing_key_secret_also")
    @classmethod
    def _check_secret(cls, secret: SecretStr) -> SecretStr:
        # A secret that was made from a file often ends with a newline.
        trimmed = secret.get_secret_value().strip()
        if secret.get_secret_value() and len(trimmed) < MIN_SECRET_LENGTH:
            raise ValueError(f"must be at least {MIN_SECRET_LENGTH} characters")
        return SecretStr(trimmed)
