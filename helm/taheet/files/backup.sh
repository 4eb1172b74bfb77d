#!/usr/bin/env bash
# backup.sh FOLDER KEEP: dumps every service's schema as of one moment, and keeps the newest KEEP dumps.
# DATABASE_URL and PGPASSWORD are the auditor's. The last line of output is the new dump's name.
set -euo pipefail
cd "$1"
name=taheet-$(date -u +%Y%m%dT%H%M%SZ).dump

# It holds password hashes, signing keys and the cards of running matches.
umask 077
rm -f taheet-*.partial
pg_dump --dbname="$DATABASE_URL" --no-password --schema='taheet_*' --format=custom --lock-wait-timeout=5min \
  --file="$name.partial"
# Only a dump that reads back to its end may take the place of an older one.
if ! pg_restore --file=/dev/null "$name.partial" || ! pg_restore --list "$name.partial" | grep 'TABLE DATA' >/dev/null; then
  echo "The dump is damaged or holds no table, so it was not kept." >&2
  exit 1
fi
mv "$name.partial" "$name"
sync

dumps=(taheet-*Z.dump)
for ((old = 0; old < ${#dumps[@]} - $2; old++)); do
  rm "${dumps[old]}"
done
echo "On the volume:" taheet-*Z.dump
echo "$name"
