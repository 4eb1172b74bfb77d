#!/usr/bin/env bash
# restore.sh FILE: loads a dump, each schema as the role that owns it, so no administrator is needed. A FILE named
# `latest` is the newest dump in its folder. DATABASE_URL has no user. Each role's password is in SERVICE_PASSWORD, and
# its name in SERVICE_USER unless it is taheet_SERVICE. Schemas that hold tables are refused unless REPLACE=true.
# Without SOCIAL_PASSWORD, social has ranking's role.
set -euo pipefail
services=(accounts matchmaking table economy ranking)
if [[ -z ${SOCIAL_PASSWORD:-} ]]; then
  SOCIAL_USER=${RANKING_USER:-taheet_ranking} SOCIAL_PASSWORD=$RANKING_PASSWORD
fi

fail() {
  echo "$1" >&2
  exit 1
}

# as SERVICE OPTION...
as() {
  local user=${1^^}_USER password=${1^^}_PASSWORD
  PGUSER=${!user:-taheet_$1} PGPASSWORD=${!password} psql --dbname="$DATABASE_URL" --no-password --no-psqlrc --quiet \
    --tuples-only --no-align --set ON_ERROR_STOP=on "${@:2}"
}

shopt -s nullglob
file=$1
dumps=("$(dirname "$file")"/taheet-*Z.dump)
if [[ ${file##*/} == latest && ${#dumps[@]} -gt 0 ]]; then
  file=${dumps[-1]}
fi
[[ -f $file ]] || fail "There is no $file. The dumps beside it: ${dumps[*]:-none}."

# Everything that can be checked is, before anything is changed.
pg_restore --file=/dev/null "$file" || fail "$file is damaged. Nothing was changed."
contents=$(pg_restore --list "$file")
others="SELECT count(*) FROM pg_stat_activity
  WHERE usename = current_user AND datname = current_database() AND pid <> pg_backend_pid()"
for service in "${services[@]}" social; do
  # A dump may be older than social, or have its tables in ranking's schema.
  [[ $service == social || $contents == *"TABLE DATA taheet_$service "* ]] ||
    fail "$file lacks taheet_$service. Nothing was changed."
  # The database may still be starting, and the services' pods draining.
  until [[ $(as "$service" --command "$others") == 0 ]]; do
    ((SECONDS < ${WAIT_SECONDS:-600})) ||
      fail "The role of $service cannot connect, or is still in use: stop the services. Nothing was changed."
    sleep 2
  done
  tables=$(as "$service" --command "SELECT count(*) FROM pg_tables WHERE schemaname = 'taheet_$service'")
  [[ $tables == 0 || ${REPLACE:-} == true ]] ||
    fail "taheet_$service holds tables. To drop them, set backup.restore.replace (REPLACE=true). Nothing was changed."
done
owned="SELECT count(*) FROM pg_namespace WHERE nspname = 'taheet_social' AND has_schema_privilege(oid, 'CREATE')"
if [[ $(as social --command "$owned") == 1 ]]; then
  services+=(social)
elif [[ $contents == *"TABLE DATA taheet_social "* ]]; then
  fail "$file has taheet_social, which social's role does not own here: see docs/databases.md. Nothing was changed."
fi
if [[ $contents == *"TABLE DATA taheet_ranking social_"* && ${SOCIAL_USER:-} != "${RANKING_USER:-taheet_ranking}" ]]; then
  fail "$file has social's tables in ranking's schema, so restore it with social on ranking's role. Nothing was changed."
fi

for service in "${services[@]}"; do
  {
    echo "BEGIN; SET client_min_messages = warning;
      SELECT format('DROP %s IF EXISTS %s CASCADE', type, identity) FROM pg_depend, pg_identify_object(classid, objid, 0)
      WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'taheet_$service'::regnamespace AND deptype = 'n' \\gexec"
    # pg_restore 17 begins with a setting that older servers lack.
    pg_restore --schema="taheet_$service" --no-owner --no-privileges --file=- "$file" |
      sed '1,30{/^SET transaction_timeout = 0;$/d;}' && echo "COMMIT;"
  } | as "$service" --output /dev/null ||
    fail "taheet_$service was not restored, so the schemas may disagree. Restore again before starting the services."
done
echo "Restored ${file##*/}."
