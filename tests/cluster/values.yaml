# What the suite changes in the chart's defaults, so that they hold on one slow node.
# The released chart takes these too.

settings:
  TAHEET_DATABASE_WAIT_SECONDS: 900

gateway:
  replicas: 1
  resources: &small {requests: {cpu: 20m}}
  settings:
    TAHEET_OVERLOAD_MOVE_SECONDS: 600

table:
  replicas: 1
  resources: *small
  settings:
    TAHEET_LEASE_SECONDS: 30
    TAHEET_OVERLOAD_LAG_SECONDS: 600
    # No clock may play for a person who is only waiting for a pod.
    TAHEET_NORMAL_TURN_SECONDS: 1800
    TAHEET_GATHER_SECONDS: 120
    TAHEET_PRACTICE_IDLE_SECONDS: 7200
    TAHEET_PAUSE_SCALE: 0.1

matchmaking:
  replicas: 1
  resources: *small
  settings:
    # Ranked is to seat people together, however slowly their tickets arrive.
    TAHEET_BOTS_AFTER_SECONDS: 600
    TAHEET_TICKET_EXPIRY_SECONDS: 120

accounts: {replicas: 1, resources: *small}
economy: {replicas: 1, resources: *small}
ranking: {replicas: 1, resources: *small}
