"""What social does. Counters move only after a commit."""

from prometheus_client import Counter, Gauge

EVENTS = ("requests", "friendships", "invitations", "notifications")
PUSH_OUTCOMES = ("sent", "deferred", "gone", "refused", "expired", "needless")

SOCIAL_EVENTS = Counter(
    "taheet_social_events_total", "Requests, friendships, invitations and notifications made.", ["kind"]
)
PRESENCE_CHANGES = Counter("taheet_presence_changes_total", "Changes of presence that friends were told of.")
GATEWAYS_EXPIRED = Counter(
    "taheet_presence_gateways_expired_total", "Silent gateways whose players were marked as offline."
)
PUSHES = Counter(
    "taheet_pushes_total",
    "Tries to push, by outcome (sent, deferred, gone, refused, expired, needless).",
    ["outcome"],
)
PUSH_LISTENERS = Gauge("taheet_push_listeners", "Players with a subscription whose turns are listened for.")

for kind in EVENTS:
    SOCIAL_EVENTS.labels(kind)
for outcome in PUSH_OUTCOMES:
    PUSHES.labels(outcome)
