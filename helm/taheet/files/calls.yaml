# Who calls whom. A pod is given the address of these, the credentials for them and a way through the network
# policies to them, and to nothing else.
gateway: [accounts, matchmaking, table, history, economy, ranking, social, nats]
accounts: [matchmaking, history, economy, ranking, social, postgresql, nats]
matchmaking: [accounts, table, history, economy, ranking, postgresql, nats]
table: [accounts, table, history, postgresql, nats]
history: [accounts, postgresql, nats]
economy: [accounts, table, postgresql, nats]
ranking: [accounts, table, postgresql, nats]
social: [accounts, matchmaking, table, history, ranking, postgresql, nats]
audit: [postgresql]
backup: [postgresql]
restore: [postgresql]
