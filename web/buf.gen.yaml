version: v2
clean: true
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: src/gen
    opt: target=ts
inputs:
  - directory: ../proto
    # The public API only.
    paths:
      - ../proto/taheet/accounts/v1/accounts.proto
      - ../proto/taheet/accounts/v1/devices.proto
      - ../proto/taheet/accounts/v1/openid.proto
      - ../proto/taheet/accounts/v1/recovery.proto
      - ../proto/taheet/api/v1/api.proto
      - ../proto/taheet/economy/v1/economy.proto
      - ../proto/taheet/game/v1/game.proto
      - ../proto/taheet/gateway/v1/player_events.proto
      - ../proto/taheet/matchmaking/v1/lounge.proto
      - ../proto/taheet/matchmaking/v1/matchmaking.proto
      - ../proto/taheet/matchmaking/v1/reason.proto
      - ../proto/taheet/ranking/v1/ranking.proto
      - ../proto/taheet/table/v1/history.proto
      - ../proto/taheet/table/v1/room.proto
      - ../proto/taheet/table/v1/table.proto
