import { useLoad } from "../api/hooks";
import { ranking } from "../api/services";
import { session } from "../api/session";
import { BotLevel } from "../gen/taheet/game/v1/game_pb";
import type { RatingChange } from "../gen/taheet/ranking/v1/ranking_pb";
import { playerTag, whole } from "../language/format";
import { WithFriends, WithTournaments } from "../laterParts";
import { Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { Avatar } from "../parts/Player";
import { PlayerCode } from "../safety/PlayerCode";
import { SafetyButton } from "../safety/SafetyDialog";
import { Muted, muteInForce } from "../safety/Sanctions";
import { common } from "../words/common";
import { sanctions } from "../words/conduct";
import { board, statistics as names, profile } from "../words/records";
import { WhyNoPlace } from "./Leaderboard";

const CHART = { left: 42, right: 330, top: 12, bottom: 128 };

function RatingChart({ changes }: { changes: readonly RatingChange[] }) {
  const oldestFirst = [...changes].reverse();
  if (!oldestFirst[0]) return <p class="muted">{profile.noChart()}</p>;
  const values = [oldestFirst[0].before, ...oldestFirst.map(({ after }) => after)];
  const low = Math.floor((Math.min(...values) - 1) / 20) * 20;
  const high = Math.ceil((Math.max(...values) + 1) / 20) * 20;
  const y = (value: number) => CHART.bottom - ((value - low) / (high - low)) * (CHART.bottom - CHART.top);
  const x = (index: number) => CHART.left + (index / (values.length - 1)) * (CHART.right - CHART.left);
  const line = values.map((value, index) => `${x(index)},${y(value)}`).join(" ");
  const now = values.at(-1) ?? 0;
  return (
    <svg
      class="chart"
      viewBox="0 0 340 140"
      role="img"
      aria-label={profile.chartSummary({ from: values[0] ?? 0, to: now })}
    >
      {[low, (low + high) / 2, high].map((level) => (
        <g key={level}>
          <line x1={CHART.left} x2={CHART.right} y1={y(level)} y2={y(level)} />
          <text x={0} y={y(level) + 4}>
            {whole(level)}
          </text>
        </g>
      ))}
      <polygon points={`${CHART.left},${CHART.bottom} ${line} ${CHART.right},${CHART.bottom}`} />
      <polyline points={line} />
      <circle cx={CHART.right} cy={y(now)} r={4} />
    </svg>
  );
}

export function Profile({ playerId = "" }: { playerId?: string }) {
  const loaded = useLoad(
    (signal) =>
      Promise.all([
        ranking.getProfile({ playerId }, { signal }),
        ranking.listRatingHistory({ playerId, pageSize: 100 }, { signal }),
      ]),
    playerId,
  );
  const own = !playerId || playerId === session.value?.playerId;
  const nameOf = ({ displayName }: { displayName: string }) =>
    (own && session.value?.name) || displayName || common.player();
  const mute = own && muteInForce();
  return (
    <Page title={profile.title()} back={playerId ? "/leaderboard" : undefined}>
      <Loaded from={loaded}>
        {([player, { changes }]) => (
          <>
            <div class="panel portrait">
              <Avatar sitter={{ ...player, displayName: nameOf(player), bot: BotLevel.UNSPECIFIED }} />
              <span class="lines">
                <bdi class="name">{nameOf(player)}</bdi>
                <small>
                  {playerTag(player.playerId)} · {board.season({ n: player.season?.number ?? 1 })}
                  {player.rank > 0 && ` · ${profile.rank({ n: player.rank })}`}
                </small>
              </span>
              <span class="lines end">
                <b>{whole(player.rating?.value ?? 0)}</b>
                <small>{player.rating?.provisional ? profile.provisional() : common.rating()}</small>
              </span>
            </div>
            {mute && (
              <section class="panel stack">
                <h2>{sanctions.muted()}</h2>
                <Muted mute={mute} />
              </section>
            )}
            <WithTournaments>{({ Trophies }) => <Trophies playerId={playerId} />}</WithTournaments>
            {own && <WhyNoPlace own={player} />}
            {own ? (
              <PlayerCode />
            ) : (
              <>
                <WithFriends>
                  {({ Friendship }) => <Friendship who={{ playerId, displayName: nameOf(player) }} />}
                </WithFriends>
                <SafetyButton subjects={[{ playerId, name: nameOf(player), seenText: player.displayName }]} />
              </>
            )}
            <section class="panel stack">
              <h2>{profile.chart()}</h2>
              <RatingChart changes={changes} />
            </section>
            <h2>{profile.statistics()}</h2>
            <dl class="tiles">
              {(Object.keys(names) as (keyof typeof names)[]).map((key) => {
                const value = player.statistics?.[key] ?? 0;
                return (
                  <div key={key}>
                    <dt>{names[key]()}</dt>
                    <dd>{key !== "meanPlace" ? whole(value) : value ? value.toFixed(1) : "–"}</dd>
                  </div>
                );
              })}
            </dl>
          </>
        )}
      </Loaded>
    </Page>
  );
}
