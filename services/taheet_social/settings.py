"""Social's own settings."""

from pydantic import Field, SecretStr

from taheet_platform.settings import ServiceSettings

BROWSERS_PUSH_SERVICES = (
    "fcm.googleapis.com,updates.push.services.mozilla.com,*.push.apple.com,*.notify.windows.com"
)


class SocialSettings(ServiceSettings):
    friend_requests_per_day: int = Field(
        50, ge=1, description="How many friend requests a player may send in a UTC day."
    )
    presence_expiry_seconds: float = Field(
        30,
        ge=1,
        description="How long a gateway may be silent before its players count as offline. Keep it above "
        "twice the gateways' `TAHEET_PRESENCE_BEAT_SECONDS`.",
    )
    push_services: str = Field(
        BROWSERS_PUSH_SERVICES,
        description="The only hosts that pushes go to, by HTTPS, with commas. `*.` stands for any subdomain. "
        "An origin such as `http://127.0.0.1:9000` allows just that. `off` turns push off.",
    )
    push_private_key: SecretStr = Field(
        SecretStr(""),
        description="The VAPID key: a P-256 private key in PEM. Without it, one is made and kept in the "
        "database. After a change, each browser must subscribe again.",
    )
    push_contact: str = Field(
        "postmaster@example.com",
        pattern=r"^[^@\s:]+@[^@\s]+$",
        description="The email address at which push services can reach the operators.",
    )
