import type { PlayerDay } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { RoomKind } from "../../src/gen/taheet/game/v1/game_pb";
import { percent, whole } from "../../src/language/format";
import { Choice } from "../../src/parts/fields";
import { useKept } from "../../src/router";
import { common, kinds } from "../../src/words/common";
import { inbox } from "../../src/words/inbox";
import { useFresh } from "../api/refresh";
import { economy, matchmaking, social, support, tables } from "../api/services";
import { Chart } from "../parts/Chart";
import { Select } from "../parts/inputs";
import { Facts } from "../parts/Panel";
import { dayCount } from "../words/frame";
import { charts, queues, rooms } from "../words/service";
import { social as socialWords } from "../words/social";

const SPANS = [7, 30, 90, 365];

const figure = (value?: bigint) => (value === undefined ? "–" : whole(value));
const tenths = (value: number) => Math.round(value * 10) / 10;

/** In percent of that day's new players. */
const cameBack = (back: bigint | undefined, { newPlayers }: PlayerDay) =>
  back === undefined || !newPlayers ? undefined : tenths((100 * Number(back)) / Number(newPlayers));

export function Overview() {
  const [days, setDays] = useKept("days", 30);
  const [queueId, setQueueId] = useKept("queue", "");
  const players = useFresh(() => support.getPlayerChart({ days }), days);
  const matches = useFresh(() => tables.getMatchChart({ days }), days);
  const coins = useFresh(() => economy.getCoinChart({ days }), days);
  const waits = useFresh(() => matchmaking.getQueueWaitChart({ days, queueId }), `${days} ${queueId}`);
  const ties = useFresh(async () => {
    const chart = await social.getSocialChart({ days });
    return { days: chart.days.map((day) => ({ ...day, startsAtMs: day.dayAtMs })) };
  }, days);
  const today = players.data?.days.at(-1);
  const played = matches.data?.days.at(-1);
  const tickets = (kind: "seated" | "abandoned") => waits.data?.days.reduce((sum, day) => sum + day[kind], 0n) ?? 0;
  return (
    <>
      <Facts
        large
        of={[
          [charts.playersToday(), figure(today?.dailyPlayers)],
          [charts.playersThisMonth(), figure(today?.monthlyPlayers)],
          [charts.matchesToday(), figure(played && played.practice + played.lounge + played.ranked)],
          [rooms.title(), figure(matches.data?.liveRooms)],
          [charts.held(), figure(coins.data?.days.at(-1)?.heldByPlayers)],
          [charts.atStake(), figure(coins.data?.atStake)],
        ]}
      />
      <div class="filters">
        <Choice
          bare
          label={charts.span()}
          value={days}
          onChange={setDays}
          options={SPANS.map((span) => [span, dayCount(span)])}
        />
        <small>{charts.utc()}</small>
      </div>
      <div class="columns">
        <Chart
          name="players"
          title={charts.players()}
          from={players}
          series={[
            [charts.daily, (day) => day.dailyPlayers],
            [charts.monthly, (day) => day.monthlyPlayers],
            [charts.newPlayers, (day) => day.newPlayers],
          ]}
        />
        <Chart
          name="retention"
          title={charts.retention()}
          from={players}
          format={(value) => percent(value / 100)}
          series={[
            [charts.after1, (day) => cameBack(day.backAfter1Day, day)],
            [charts.after7, (day) => cameBack(day.backAfter7Days, day)],
            [charts.after30, (day) => cameBack(day.backAfter30Days, day)],
          ]}
        >
          <small>{charts.retentionMeans()}</small>
        </Chart>
        <Chart
          bars
          name="matches"
          title={charts.matches()}
          from={matches}
          series={[
            [kinds[RoomKind.RANKED], (day) => day.ranked],
            [kinds[RoomKind.LOUNGE], (day) => day.lounge],
            [kinds[RoomKind.PRACTICE], (day) => day.practice],
            [rooms.voided, (day) => day.voided],
          ]}
        />
        <Chart
          name="queue-waits"
          title={charts.waits()}
          from={waits}
          format={(seconds) => seconds.toFixed(1)}
          series={[
            [charts.median, (day) => (day.seated ? tenths(day.medianWaitMs / 1000) : undefined)],
            [charts.p95, (day) => (day.seated ? tenths(day.p95WaitMs / 1000) : undefined)],
          ]}
        >
          {waits.data && (
            <div class="filters">
              <Select
                label={queues.queue()}
                initial={queueId}
                onChange={setQueueId}
                options={[["", common.all()], ...waits.data.queueIds.map((id) => [id, id] as const)]}
              />
              <small>{charts.tickets({ seated: tickets("seated"), abandoned: tickets("abandoned") })}</small>
            </div>
          )}
        </Chart>
        <Chart
          name="coins-created"
          title={charts.coinFlow()}
          from={coins}
          series={[
            [charts.created, (day) => day.created],
            [charts.destroyed, (day) => day.destroyed],
          ]}
        />
        <Chart
          name="coins-held"
          title={charts.held()}
          from={coins}
          series={[[common.coins, (day) => day.heldByPlayers]]}
        />
        <Chart
          name="friends"
          title={socialWords.chart()}
          from={ties}
          series={[
            [socialWords.requests, (day) => day.requests],
            [socialWords.friendships, (day) => day.friendships],
            [socialWords.invitations, (day) => day.invitations],
          ]}
        />
        <Chart
          name="notifications"
          title={socialWords.pushChart()}
          from={ties}
          series={[
            [inbox.title, (day) => day.notifications],
            [socialWords.pushed, (day) => day.pushesSent],
            [socialWords.notPushed, (day) => day.pushesFailed],
          ]}
        />
      </div>
    </>
  );
}
