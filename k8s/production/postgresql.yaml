# PostgreSQL for production, by the CloudNativePG operator (1.25 or later): a primary and two standbys.
# secrets.sh makes the roles' passwords first. The chart takes a nightly dump; add the operator's own backups to
# recover to any moment.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: postgresql, namespace: taheet}
spec:
  instances: 3
  # The operator's default follows PostgreSQL's releases, and the chart's pg_dump refuses a newer server.
  imageName: ghcr.io/cloudnative-pg/postgresql:17.6
  storage: {size: 100Gi}
  resources:
    requests: {cpu: "4", memory: 8Gi}
    limits: {memory: 8Gi}
  postgresql:
    parameters:
      # The same as postgresql.maxConnections in values.yaml.
      max_connections: "500"
      shared_buffers: 2GB
    # A move is shown once it is committed, so a commit must reach a standby or a failover could take it back.
    synchronous: {method: any, number: 1}
  bootstrap:
    initdb:
      database: taheet
      owner: taheet
      postInitApplicationSQL:
        - CREATE ROLE taheet_accounts
        - CREATE SCHEMA AUTHORIZATION taheet_accounts
        - CREATE ROLE taheet_matchmaking
        - CREATE SCHEMA AUTHORIZATION taheet_matchmaking
        - CREATE ROLE taheet_table
        - CREATE SCHEMA AUTHORIZATION taheet_table
        - CREATE ROLE taheet_economy
        - CREATE SCHEMA AUTHORIZATION taheet_economy
        - CREATE ROLE taheet_ranking
        - CREATE SCHEMA AUTHORIZATION taheet_ranking
        - CREATE SCHEMA taheet_social AUTHORIZATION taheet_ranking
  managed:
    roles:
      - {name: taheet_accounts, login: true, passwordSecret: {name: postgresql-accounts}}
      - {name: taheet_matchmaking, login: true, passwordSecret: {name: postgresql-matchmaking}}
      - {name: taheet_table, login: true, passwordSecret: {name: postgresql-table}}
      - {name: taheet_economy, login: true, passwordSecret: {name: postgresql-economy}}
      - {name: taheet_ranking, login: true, passwordSecret: {name: postgresql-ranking}}
      - {name: taheet_auditor, login: true, passwordSecret: {name: postgresql-auditor}, inRoles: [pg_read_all_data]}
