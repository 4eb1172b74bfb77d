-- A role and a schema for each service, and a role that reads them all, for audits and backups.
-- Run it once with psql 15 or later, in an empty database, as a superuser or as that database's owner with
-- CREATEROLE. Passwords come from the environment.
\set ON_ERROR_STOP on
\getenv accounts ACCOUNTS_PASSWORD
\getenv matchmaking MATCHMAKING_PASSWORD
\getenv table TABLE_PASSWORD
\getenv economy ECONOMY_PASSWORD
\getenv ranking RANKING_PASSWORD
\getenv auditor AUDITOR_PASSWORD

BEGIN;
CREATE ROLE taheet_accounts LOGIN PASSWORD :'accounts';
CREATE ROLE taheet_matchmaking LOGIN PASSWORD :'matchmaking';
CREATE ROLE taheet_table LOGIN PASSWORD :'table';
CREATE ROLE taheet_economy LOGIN PASSWORD :'economy';
CREATE ROLE taheet_ranking LOGIN PASSWORD :'ranking';
CREATE ROLE taheet_auditor LOGIN PASSWORD :'auditor';

DO $$
DECLARE
  service text;
BEGIN
  FOREACH service IN ARRAY '{taheet_accounts,taheet_matchmaking,taheet_table,taheet_economy,taheet_ranking}'::text[]
  LOOP
    -- Only a member of a role can give it a schema, unless it is a superuser.
    EXECUTE format('GRANT %I TO CURRENT_USER', service);
    EXECUTE format('CREATE SCHEMA AUTHORIZATION %I', service);
    -- Not pg_read_all_data, which from PostgreSQL 16 an administrator cannot grant without a superuser's leave.
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO taheet_auditor', service);
    EXECUTE format('ALTER DEFAULT PRIVILEGES FOR ROLE %I GRANT SELECT ON TABLES TO taheet_auditor', service);
    EXECUTE format('ALTER DEFAULT PRIVILEGES FOR ROLE %I GRANT SELECT ON SEQUENCES TO taheet_auditor', service);
  END LOOP;
END
$$;

-- Social shares ranking's role, unless social-role.sql gives it its own.
CREATE SCHEMA taheet_social AUTHORIZATION taheet_ranking;
GRANT USAGE ON SCHEMA taheet_social TO taheet_auditor;
COMMIT;
