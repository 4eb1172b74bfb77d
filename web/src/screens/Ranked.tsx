import { usePages, useReloadOn } from "../api/hooks";
import { newId } from "../api/id";
import { refusedWith } from "../api/refusal";
import { matchmaking } from "../api/services";
import { Emblem } from "../cards/CardFace";
import type { Queue, Ticket } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import { leftToRight, whole } from "../language/format";
import { Coin, Terms } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { complain, useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { atWinningsLimit, lacksCoins, Obstacle, TimeLeft } from "../parts/WayOn";
import { CancelSearch, searchText, Waited } from "../player/Concerns";
import { keepTicket, refreshStatus, ticket } from "../player/store";
import { playerCount } from "../words/common";
import { ranked, waysOn } from "../words/lobby";
import { reasonText } from "../words/reasons";

const costOf = ({ stake, stages }: Queue) => stake * BigInt(stages);

function Search({ ticket, queue }: { ticket: Ticket; queue?: Queue }) {
  return (
    <div class="panel stack search">
      <div class="radar">
        <Emblem />
      </div>
      <h2 aria-live="polite">{searchText(ticket)}</h2>
      <b class="code">
        <Waited ticket={ticket} />
      </b>
      {queue && <Terms seats={playerCount(queue.seats)} of={queue} />}
      <p class="muted">
        {ranked.waiting({ n: Math.max(1, ticket.waiting) })} ·{" "}
        {ranked.window({ range: leftToRight(`±${ticket.ratingWindow}`) })}
      </p>
      {ticket.botsAtMs > 0 && !ticket.paused && <TimeLeft until={ticket.botsAtMs} text={ranked.botsIn} />}
      <CancelSearch ticket={ticket} />
      <small>{ranked.goesOn()}</small>
    </div>
  );
}

function QueueRow({ queue, onGone }: { queue: Queue; onGone(): void }) {
  const [busy, run] = useAction((error) => {
    complain(error);
    if (refusedWith(error, "QUEUE_NOT_FOUND")) onGone();
  });
  const join = async () => {
    keepTicket((await matchmaking.createTicket({ queueId: queue.queueId, ticketId: newId() })).ticket);
    await refreshStatus();
  };
  const tooDear = lacksCoins(costOf(queue));
  const bots = queue.botsFill && !atWinningsLimit();
  return (
    <div class="row queue">
      <b class="stake">
        <Coin />
        {whole(queue.stake)}
      </b>
      <span class="lines">
        <Terms seats={playerCount(queue.seats)} of={{ stages: queue.stages, speed: queue.speed }} />
        <small>
          <span class={tooDear ? "warning" : ""}>{ranked.needs({ n: costOf(queue) })}</span> ·{" "}
          {bots && !queue.waiting ? ranked.botsFill() : ranked.waiting({ n: queue.waiting })}
        </small>
      </span>
      <button type="button" class="button primary" disabled={tooDear} aria-busy={busy} onClick={() => run(join)}>
        {ranked.find()}
      </button>
    </div>
  );
}

export function Ranked() {
  const searching = ticket.value;
  const queues = usePages(async (pageToken) => {
    const page = await matchmaking.listQueues({ pageToken });
    return [page.queues, page.nextPageToken];
  });
  useReloadOn(searching?.ticketId, queues);
  const limit = atWinningsLimit() && (
    <div class="panel">
      <Obstacle reason="DAILY_WINNINGS_REACHED" text={ranked.peopleOnly()} />
    </div>
  );
  if (searching) {
    return (
      <Page title={ranked.title()} back="/" shows="search">
        <Search ticket={searching} queue={queues.data?.find(({ queueId }) => queueId === searching.queueId)} />
        {limit}
      </Page>
    );
  }
  const broke = queues.data?.every((queue) => lacksCoins(costOf(queue)));
  return (
    <Page title={ranked.title()} back="/">
      {broke ? (
        <div class="panel">
          <Obstacle reason="CANNOT_COVER_STAKE" />
        </div>
      ) : (
        limit
      )}
      <p class="muted">{ranked.note()}</p>
      <PagedList from={queues} empty={reasonText("QUEUE_NOT_FOUND")} onward={["/practice", waysOn.practice()]}>
        {(queue) => <QueueRow queue={queue} onGone={queues.reload} />}
      </PagedList>
    </Page>
  );
}
