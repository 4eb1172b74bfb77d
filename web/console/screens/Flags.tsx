import { Check, X } from "lucide-preact";
import { CardText } from "../../src/cards/CardText";
import { type Conduct, type Flag, FlagState, type SharedMatch } from "../../src/gen/taheet/table/v1/fair_play_pb";
import { dayAndTime, percent, whole } from "../../src/language/format";
import { Choice } from "../../src/parts/fields";
import { Change } from "../../src/parts/figures";
import { Empty, Loaded } from "../../src/parts/Loaded";
import { useKept } from "../../src/router";
import { written } from "../../src/table/narration";
import { common, kinds } from "../../src/words/common";
import { useFresh } from "../api/refresh";
import { fairPlay } from "../api/services";
import { Act } from "../parts/Act";
import {
  knownName,
  PlayerLink,
  playerColumns,
  replayColumns,
  seatsColumn,
  tagColumn,
  timeColumn,
} from "../parts/columns";
import { Facts, Panel, Tag, type Tone } from "../parts/Panel";
import { type Column, Listing, Table } from "../parts/Table";
import { lists, operatorText } from "../words/frame";
import { choices, flagGrounds, flagStates, flags } from "../words/moderation";

const STATES = [FlagState.OPEN, FlagState.CONFIRMED, FlagState.DISMISSED, FlagState.UNSPECIFIED];

const stateOf = ({ state }: Flag): [string, Tone] => [
  flagStates[state]?.(),
  state === FlagState.OPEN ? "gold" : state === FlagState.CONFIRMED ? "red" : "",
];
const groundsOf = ({ evidence }: Flag) => evidence?.grounds.flatMap((ground) => flagGrounds[ground]?.() ?? []) ?? [];

const COLUMNS: Column<Flag>[] = [
  timeColumn(flags.raised, ({ raisedAtMs }) => raisedAtMs),
  ...playerColumns(common.player, ({ players }: Flag) => players[0]?.playerId ?? ""),
  ...playerColumns(flags.partner, ({ players }: Flag) => players[1]?.playerId ?? ""),
  { title: flags.why, value: (flag) => groundsOf(flag).join(" · ") },
  { title: flags.shared, value: ({ evidence }) => evidence?.sharedMatches },
  tagColumn(lists.state, stateOf),
  {
    title: lists.actions,
    cell: ({ flagId }) => (
      <a class="button small" href={`/flags/${flagId}`}>
        {lists.review()}
      </a>
    ),
  },
];

export function Flags({ playerId }: { playerId?: string }) {
  const [state, setState] = useKept("flag-state", playerId ? FlagState.UNSPECIFIED : FlagState.OPEN);
  return (
    <Listing
      name="flags"
      title={flags.pairs()}
      filter={[state]}
      load={(page) => fairPlay.listFlags({ state, playerId, ...page })}
      rows={({ flags }) => flags}
      columns={COLUMNS}
      empty={flags.none()}
    >
      <div class="filters">
        <Choice<FlagState>
          bare
          label={lists.state()}
          value={state}
          onChange={setState}
          options={STATES.map((each) => [each, flagStates[each]()])}
        />
        <small>{flags.means()}</small>
      </div>
    </Listing>
  );
}

function Share({ label, n, total, tone }: { label: string; n: number; total: number; tone: string }) {
  return (
    <div class={`share ${tone}`}>
      <span>{label}</span>
      <span class="track">
        <i style={{ width: `${total ? (100 * n) / total : 0}%` }} />
      </span>
      <b>{total ? percent(n / total) : "–"}</b>
      <small>{lists.outOf({ n, total })}</small>
    </div>
  );
}

function ConductPanel({ conduct }: { conduct: Conduct }) {
  const habits = conduct.habits.filter(({ choice, chances }) => choices[choice] && chances);
  return (
    <Panel title={flags.conductOf({ name: knownName(conduct.playerId) ?? common.player() })}>
      <Facts
        of={[
          [flags.coinsWon(), <Change by={conduct.coinsWon} />],
          [flags.paidToPartner(), whole(conduct.coinsPaidToPartner)],
          [
            flags.stagesLost(),
            flags.against({
              n: conduct.stagesLost,
              total: conduct.stages,
              expected: conduct.stagesLostExpected.toFixed(1),
            }),
          ],
        ]}
      />
      {habits.map((habit) => (
        <div key={habit.choice} class="habit">
          <b>{choices[habit.choice]?.()}</b>
          <Share tone="series-3" label={flags.forPartner()} n={habit.spared} total={habit.chances} />
          <Share tone="series-0" label={flags.expected()} n={habit.sparedExpected} total={habit.chances} />
          <Share tone="series-1" label={flags.forOthers()} n={habit.sparedOthers} total={habit.chancesWithOthers} />
        </div>
      ))}
    </Panel>
  );
}

function Moves({ match: { result, moves } }: { match: SharedMatch }) {
  if (!moves.length) return <span class="muted">–</span>;
  return (
    <details>
      <summary>{flags.showMoves({ n: moves.length })}</summary>
      {moves.map(({ playerId, stage, turn, card, insteadOf }) => {
        const name = knownName(playerId) ?? common.player();
        return (
          <a class="move" href={`/replay/${result?.roomId}?stage=${stage}&turn=${turn}`}>
            <CardText
              text={
                card ? flags.played({ name, card: written(card), other: written(insteadOf) }) : flags.asked({ name })
              }
            />
          </a>
        );
      })}
    </details>
  );
}

const MATCH_COLUMNS: Column<SharedMatch>[] = [
  timeColumn(lists.when, ({ result }) => result?.finishedAtMs ?? 0n),
  tagColumn(lists.kind, ({ result }) => [kinds[result?.kind ?? 0]?.(), ""]),
  seatsColumn(({ result }) => result?.seats ?? []),
  { title: flags.sparingMoves, value: ({ moves }) => moves.length, cell: (match) => <Moves match={match} /> },
  ...replayColumns(({ result }: SharedMatch) => result?.roomId ?? ""),
];

function Pair({ flag }: { flag: Flag }) {
  const { flagId, state, evidence } = flag;
  const [stateText, tone] = stateOf(flag);
  const decide = (to: FlagState, reason: string) => fairPlay.decideFlag({ flagId, state: to, reason });
  const acts = (
    <>
      {state !== FlagState.CONFIRMED && (
        <Act
          call={fairPlay.decideFlag}
          icon={Check}
          label={flags.confirm()}
          means={flags.confirmMeans()}
          send={({ reason }) => decide(FlagState.CONFIRMED, reason)}
        />
      )}
      {state !== FlagState.DISMISSED && (
        <Act
          call={fairPlay.decideFlag}
          icon={X}
          label={flags.dismiss()}
          means={flags.dismissMeans()}
          send={({ reason }) => decide(FlagState.DISMISSED, reason)}
        />
      )}
    </>
  );
  return (
    <Panel title={flags.pair()} acts={acts}>
      <div class="company pair">
        {flag.players.map(({ playerId }) => (
          <PlayerLink key={playerId} playerId={playerId} />
        ))}
        <Tag tone={tone}>{stateText}</Tag>
      </div>
      <Facts
        of={[
          [flags.why(), groundsOf(flag).map((text) => <p>{text}</p>)],
          [flags.raised(), dayAndTime(flag.raisedAtMs)],
          flag.decidedAtMs > 0 && [
            flags.decision(),
            flags.decided({
              name: operatorText(flag.decidedBy),
              time: dayAndTime(flag.decidedAtMs),
              reason: flag.decisionReason,
            }),
          ],
        ]}
      />
      {evidence && (
        <Facts
          large
          of={[
            [flags.shared(), whole(evidence.sharedMatches)],
            [flags.ranked(), whole(evidence.rankedMatches)],
            [flags.byChance(), evidence.rankedMatchesByChance.toFixed(1)],
          ]}
        />
      )}
    </Panel>
  );
}

export function FlagPage({ flagId }: { flagId: string }) {
  return (
    <Loaded from={useFresh(() => fairPlay.getFlag({ flagId }))}>
      {({ flag, matches }) => (
        <>
          {flag && <Pair flag={flag} />}
          <div class="columns">
            {flag?.evidence?.conduct.map((conduct) => (
              <ConductPanel key={conduct.playerId} conduct={conduct} />
            ))}
          </div>
          <Panel title={flags.lastMatches()}>
            {matches.length ? (
              <Table label={flags.lastMatches()} columns={MATCH_COLUMNS} rows={matches} />
            ) : (
              <Empty text={flags.noMatches()} />
            )}
          </Panel>
        </>
      )}
    </Loaded>
  );
}
