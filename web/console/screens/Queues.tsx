import { Plus } from "lucide-preact";
import { Speed } from "../../src/gen/taheet/game/v1/game_pb";
import type { Queue } from "../../src/gen/taheet/matchmaking/v1/matchmaking_pb";
import type { GetQueuesResponse, QueueTerms } from "../../src/gen/taheet/matchmaking/v1/operator_pb";
import { dayAndTime } from "../../src/language/format";
import { Text, VERBATIM } from "../../src/parts/fields";
import { Loaded } from "../../src/parts/Loaded";
import { common, speeds } from "../../src/words/common";
import { useFresh } from "../api/refresh";
import { matchmaking } from "../api/services";
import { Act, type Filled } from "../parts/Act";
import { Select, Whole } from "../parts/inputs";
import { Panel } from "../parts/Panel";
import { type Column, CsvButton, Table } from "../parts/Table";
import { lists, operatorText } from "../words/frame";
import { settings, queues as words } from "../words/service";

type Terms = Omit<QueueTerms, "$typeName" | "$unknown">;

const SPEEDS = [Speed.RELAXED, Speed.NORMAL, Speed.FAST];
const call = matchmaking.setQueues;

/** The version makes the server refuse an edit of queues that another operator has changed since. */
function replace({ queues, version }: GetQueuesResponse, reason: string, old?: Queue, fresh?: Terms) {
  const kept = queues
    .filter((queue) => queue !== old)
    .map(({ queueId, seats, stake, stages, speed }) => ({ queueId, seats, stake, stages, speed }));
  return call({ queues: fresh ? [...kept, fresh] : kept, version, reason });
}

function PutQueue({ offer, known }: { offer: GetQueuesResponse; known?: Queue }) {
  const send = ({ text, whole, reason }: Filled) =>
    replace(offer, reason, known, {
      queueId: known?.queueId ?? text("queue_id").toLowerCase(),
      seats: whole("seats", 2, 13),
      stake: BigInt(whole("stake", 1)),
      stages: whole("stages", 1, 9),
      speed: Number(text("speed")),
    });
  return (
    <Act
      call={call}
      icon={known ? undefined : Plus}
      label={known ? lists.edit() : words.add()}
      subject={known?.queueId}
      means={known && words.endsSearches()}
      send={send}
    >
      {!known && <Text label={words.id()} name="queue_id" dir="ltr" autocomplete="off" maxLength={32} {...VERBATIM} />}
      <div class="fields">
        <Whole label={common.seats()} name="seats" initial={known?.seats ?? 4} />
        <Whole label={lists.stake()} name="stake" initial={known?.stake} />
        <Whole label={common.stages()} name="stages" initial={known?.stages ?? 1} />
        <Select
          label={common.speed()}
          name="speed"
          initial={known?.speed ?? Speed.NORMAL}
          options={SPEEDS.map((speed) => [speed, speeds[speed]()])}
        />
      </div>
    </Act>
  );
}

const columnsOf = (offer: GetQueuesResponse): Column<Queue>[] => [
  { title: words.queue, value: ({ queueId }) => queueId },
  { title: common.seats, value: ({ seats }) => seats },
  { title: lists.stake, value: ({ stake }) => stake },
  { title: common.stages, value: ({ stages }) => stages },
  { title: common.speed, value: ({ speed }) => speeds[speed]?.() },
  { title: words.botsFill, value: ({ botsFill }) => (botsFill ? lists.yes() : lists.no()) },
  { title: words.waiting, value: ({ waiting }) => waiting },
  {
    title: lists.actions,
    cell: (queue) => (
      <>
        <PutQueue offer={offer} known={queue} />
        {/* To the server, no queues at all means the installation's own. */}
        {offer.queues.length > 1 && (
          <Act
            danger
            call={call}
            label={lists.remove()}
            subject={queue.queueId}
            means={words.endsSearches()}
            send={({ reason }) => replace(offer, reason, queue)}
          />
        )}
      </>
    ),
  },
];

export function Queues() {
  const loading = useFresh(() => matchmaking.getQueues({}));
  const offer = loading.data;
  const acts = offer && (
    <>
      <PutQueue offer={offer} />
      {offer.replaced && (
        <Act
          danger
          call={call}
          label={words.restore()}
          means={words.endsSearches()}
          send={({ reason }) => call({ version: offer.version, reason })}
        />
      )}
      <CsvButton name="queues" columns={columnsOf(offer)} rows={async () => offer.queues} />
    </>
  );
  return (
    <Panel title={words.title()} acts={acts}>
      {offer?.lastChange && (
        <small>
          {settings.lastChange({
            name: operatorText(offer.lastChange.operatorName),
            time: dayAndTime(offer.lastChange.atMs),
          })}
        </small>
      )}
      <Loaded from={loading}>
        {(found) => <Table label={words.title()} columns={columnsOf(found)} rows={found.queues} />}
      </Loaded>
    </Panel>
  );
}
