"""How long an access token can matter."""

LONGEST_LIFETIME_SECONDS = 2 * 3600
# Covers a slow commit and the difference between replicas' clocks.
SLACK_MS = 30_000
# Old keys and revocations are kept for the longest lifetime, because the setting may have been higher before.
KEEP_MS = LONGEST_LIFETIME_SECONDS * 1000 + SLACK_MS
