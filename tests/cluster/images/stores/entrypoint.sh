#!/bin/sh
# What the chart relies on in the official image: a first start makes POSTGRES_DB and runs the SQL in
# /docker-entrypoint-initdb.d, on a server that listens only on its socket.
set -eu

if [ "$1" = postgres ] && [ ! -s "$PGDATA/PG_VERSION" ]; then
  mkdir -p "$PGDATA"
  cp -R /opt/initdb/. "$PGDATA"
  chmod 700 "$PGDATA"
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
  printf "listen_addresses = '*'\nunix_socket_directories = '/var/run/postgresql'\n" >>"$PGDATA/postgresql.conf"
  pg_ctl start --wait --timeout=600 --options="-c listen_addresses=''"
  psql --username=postgres --set=ON_ERROR_STOP=1 --set=password="$POSTGRES_PASSWORD" --set=name="$POSTGRES_DB" <<'SQL'
ALTER ROLE postgres PASSWORD :'password';
CREATE DATABASE :"name";
SQL
  for script in /docker-entrypoint-initdb.d/*.sql; do
    psql --username=postgres --dbname="$POSTGRES_DB" --set=ON_ERROR_STOP=1 --file="$script"
  done
  pg_ctl stop --wait --timeout=600
fi
exec "$@"
