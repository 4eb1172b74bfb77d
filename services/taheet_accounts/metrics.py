"""What accounts counts."""

from prometheus_client import Counter, Gauge

ACCOUNT_CHANGES = Counter("taheet_accounts_changes_total", "Changes to accounts, by kind.", ["change"])
PASSWORD_CHECKS = Counter(
    "taheet_accounts_password_checks_total", "Passwords tried, by outcome.", ["outcome"]
)
MAIL = Counter("taheet_accounts_mail_total", "Attempts to send mail, by outcome.", ["kind", "outcome"])
MAIL_LAG = Gauge("taheet_accounts_mail_lag_seconds", "How long the oldest unsent mail has waited.")
PROVIDER_VISITS = Counter(
    "taheet_accounts_provider_visits_total", "Returns from providers, by outcome.", ["provider", "outcome"]
)
REPORTS = Counter("taheet_accounts_reports_total", "Players' reports, by kind.", ["kind"])
SANCTIONS = Counter("taheet_accounts_sanctions_total", "Sanctions given, by kind.", ["kind"])
FILTERED = Counter("taheet_accounts_filtered_total", "Texts that the word filter refused.", ["field"])

for kind in ("player", "name", "title"):
    REPORTS.labels(kind)
for kind in ("warning", "mute", "rename", "ban"):
    SANCTIONS.labels(kind)
for field in ("display_name", "username", "title"):
    FILTERED.labels(field)
for change in ("created", "registered", "recovered", "renamed", "deleted", "banned", "unbanned"):
    ACCOUNT_CHANGES.labels(change)
for outcome in ("right", "wrong", "locked"):
    PASSWORD_CHECKS.labels(outcome)
