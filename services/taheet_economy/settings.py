"""Economy's own settings."""

from pydantic import Field

from taheet_platform.settings import ServiceSettings

# Far below what a 64-bit balance holds, and exact in a browser's numbers.
MOST_COINS = 10**12


class EconomySettings(ServiceSettings):
    starting_coins: int = Field(1000, ge=0, le=MOST_COINS, description="The coins that a new player has.")
    daily_bonus: int = Field(
        200,
        ge=1,
        le=MOST_COINS,
        description="The coins that a player can claim once in each UTC day. Keep it at or above the "
        "cheapest queue's stake for a whole match, so that a broke player can play again.",
    )
    daily_winnings_limit: int = Field(
        2000,
        ge=1,
        le=MOST_COINS,
        description="The most that a player can win in a UTC day from Lounges, bots and new accounts.",
    )
    new_wallet_days: float = Field(
        3, ge=0, description="A wallet counts as a new account's until it is this old and has enough entries."
    )
    new_wallet_entries: int = Field(
        40, ge=0, description="Those entries. A staked match makes two, and a daily bonus one."
    )
    largest_grant: int = Field(
        1_000_000, ge=1, le=MOST_COINS, description="The most coins that an operator can give in one grant."
    )
    hold_check_seconds: float = Field(
        30,
        gt=0,
        description="How long a stake is held before economy asks the table about its room, and how often it "
        "asks after that. A room that has not opened by then is barred and refunded.",
    )
