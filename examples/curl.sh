#!/usr/bin/env bash
# Plays a whole Practice match with curl alone, and cuts its stream once to show resuming.
#   examples/curl.sh [http://127.0.0.1:8080]
# A real client parses the JSON. This one only looks for the few fields that it needs.
set -euo pipefail
export LC_ALL=C
url=${1:-http://127.0.0.1:8080}
token=

call() { # METHOD JSON
  curl -sS --fail-with-body --retry 3 "$url/taheet.$1" \
    -H 'content-type: application/json' -H "authorization: Bearer $token" -d "$2"
}

# Each message of a stream has a prefix: a zero, then its length in four bytes. Each that comes back is one line.
watch() { # METHOD JSON, of under 256 bytes
  printf "\\0\\0\\0\\0\\x$(printf %02x ${#2})%s" "$2" |
    curl -sSN "$url/taheet.$1" -H 'content-type: application/connect+json' \
      -H "authorization: Bearer $token" --data-binary @-
}

last() { # PATTERN TEXT: sets `found` to the pattern's group, where it last matches
  [[ $2 =~ .*$1 ]] && found=${BASH_REMATCH[1]}
}

answer=$(call accounts.v1.AccountService/CreateGuest '{"displayName": "Curl"}')
last '"accessToken":"([^"]+)' "$answer" && token=$found
id=$(for _ in {1..16}; do printf %02x $((RANDOM % 256)); done)
terms='"seats": 4, "stages": 1, "speed": "SPEED_INSTANT", "botLevel": "BOT_LEVEL_EASY"'
answer=$(call matchmaking.v1.MatchmakingService/StartPractice "{\"requestId\": \"$id\", $terms}")
last '"roomId":"([^"]+)' "$answer" && room="\"roomId\": \"$found\""

resume='' moves=0
for _ in {1..10}; do
  while IFS= read -r message; do
    if last '("error":.*)' "$message"; then echo "The stream ended with $found" >&2 && break; fi
    if last '[nN]umber":([0-9]+)' "$message"; then resume=", \"afterEvent\": $found"; fi
    if last '"standings":(\[[^]]*\])' "$message"; then echo "Finished after $moves moves: $found" && exit; fi
    # Only our own turns list legal cards.
    last '\{("turn":[0-9]+[^{}]*"legal":\[[^]]*)' "$message" || continue
    IFS=, read -ra legal <<<"${found#*[}"
    call table.v1.TableService/PlayCard "{$room, ${found%%,*}, \"card\": ${legal[RANDOM % ${#legal[@]}]}}" >/dev/null
    if ((++moves == 2)); then echo "Cutting the stream" && break; fi
  done < <(watch table.v1.TableService/WatchRoom "{$room$resume}" 2>/dev/null)
  echo "Resuming with${resume#,}"
  sleep 0.5
done
exit 1
