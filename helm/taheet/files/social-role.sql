-- Optional: a role of its own for social, which has had ranking's. It also takes social's tables out of ranking's
-- schema, if they are there. Run it as roles.sql is run, while social is stopped, with SOCIAL_PASSWORD in the
-- environment. Then name that password's Secret in postgresql.external.roles.social.
\set ON_ERROR_STOP on
\getenv social SOCIAL_PASSWORD

BEGIN;
CREATE ROLE taheet_social LOGIN PASSWORD :'social';
GRANT taheet_social TO CURRENT_USER;
CREATE SCHEMA IF NOT EXISTS taheet_social;
ALTER SCHEMA taheet_social OWNER TO taheet_social;
SELECT format('ALTER TABLE %I.%I OWNER TO taheet_social', schemaname, tablename)
  FROM pg_tables WHERE schemaname = 'taheet_social' \gexec
SELECT format('ALTER TABLE taheet_ranking.%I SET SCHEMA taheet_social', tablename),
    format('ALTER TABLE taheet_social.%I OWNER TO taheet_social', tablename)
  FROM pg_tables WHERE schemaname = 'taheet_ranking' AND starts_with(tablename, 'social_') \gexec
GRANT USAGE ON SCHEMA taheet_social TO taheet_auditor;
ALTER DEFAULT PRIVILEGES FOR ROLE taheet_social GRANT SELECT ON TABLES TO taheet_auditor;
COMMIT;
