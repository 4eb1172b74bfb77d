import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLoad, useStream } from "../api/hooks";
import { isPassing, refusedWith } from "../api/refusal";
import { lounges } from "../api/services";
import { playerId } from "../api/session";
import { type Lounge, LoungeState } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { Reason } from "../gen/taheet/matchmaking/v1/reason_pb";
import { Form } from "../parts/fields";
import { Empty, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { Obstacle, obstacleTo } from "../parts/WayOn";
import type { Place } from "../player/Concerns";
import { isGathering, lounge as myLounge, status } from "../player/store";
import { home, lounge as words } from "../words/lobby";
import { explain, reasonText } from "../words/reasons";
import { loungeName, loungeNamed, stakeOf } from "./address";
import { keepSeat } from "./enter";
import { GuestName, keepGuestName } from "./GuestName";
import { LoungeTerms } from "./Lounges";
import { Members } from "./Members";
import { Offer, Rematch } from "./Rematch";
import { Waiting } from "./Waiting";

const keyOf = ({ code, loungeId }: Lounge) => (code ? { code } : { loungeId });
const isMember = ({ members }: Lounge) => members.some(({ memberId }) => memberId === playerId.value);

function Elsewhere() {
  return (
    <div class="buttons">
      <a class="button" href="/lounges">
        {words.others()}
      </a>
      <a class="button" href="/lounges/new">
        {words.create()}
      </a>
    </div>
  );
}

function Shut({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <>
      <p class="warning" role="status">
        {text}
      </p>
      {children}
      <Elsewhere />
    </>
  );
}

function Join({ lounge }: { lounge: Lounge }) {
  const { stake = 0n, stages = 0, seats = 0 } = lounge.settings ?? {};
  const join = async (field: (name: string) => string) => {
    await keepGuestName(field);
    await keepSeat(await lounges.joinLounge({ ...keyOf(lounge), acceptedStake: stake, acceptedStages: stages }));
  };
  if (lounge.members.length >= seats && !isMember(lounge)) return <Shut text={reasonText("LOUNGE_FULL")} />;
  const obstacle = obstacleTo(stakeOf(lounge));
  if (obstacle) return <Obstacle reason={obstacle} />;
  return (
    <Form action={stake ? words.joinFor() : words.join()} onSubmit={join}>
      {lounge.hostAway && <p class="warning">{words.hostAway()}</p>}
      <GuestName />
      {stake > 0 && <small>{words.held({ n: stakeOf(lounge) })}</small>}
    </Form>
  );
}

/** What somebody who is not waiting in a Lounge can do about it now. */
function Door({ lounge }: { lounge: Lounge }) {
  const { rematch, finishedLounge } = status.value ?? {};
  switch (lounge.state) {
    case LoungeState.OPEN:
      return rematch?.loungeId === lounge.loungeId ? <Offer lounge={rematch} /> : <Join lounge={lounge} />;
    case LoungeState.STARTING:
      return <p role="status">{words.starting()}</p>;
    case LoungeState.PLAYING:
      if (!lounge.roomId) return <Shut text={words.noSpectators()} />;
      return (
        <a class="button primary" href={`/room/${lounge.roomId}`}>
          {isMember(lounge) ? home.resume() : words.watch()}
        </a>
      );
    case LoungeState.FINISHED:
      return (
        <Shut text={words.over()}>
          {finishedLounge?.loungeId === lounge.loungeId && <Rematch roomId={finishedLounge.lastRoomId} />}
        </Shut>
      );
    default:
      return <Shut text={words.closed()} />;
  }
}

function Gone({ text, shows }: { text: string; shows?: Place }) {
  return (
    <Page title="Lounge" back="/lounges" shows={shows}>
      <Empty text={text}>
        <Elsewhere />
      </Empty>
    </Page>
  );
}

/** Where an invitation link leads: the Lounge seen from its door, or from inside for a member. */
export function Invitation({ address }: { address: string }) {
  const found = useLoad(async (signal) => (await lounges.getLounge(loungeNamed(address), { signal })).lounge);
  const [latest, setLatest] = useState<Lounge>();
  const lounge = latest ?? found.data;
  const { lapse, rematch } = status.value ?? {};
  const mine = myLounge.value;
  const inside = mine && mine.loungeId === lounge?.loungeId && isGathering(mine) ? mine : undefined;
  // A member learns of a new code, and needs it to look in again after losing their seat.
  useEffect(() => inside && setLatest(inside), [inside]);
  const { error } = useStream(inside ? undefined : lounge?.loungeId, {
    open: (signal) => lounges.watchLounge({ ...(lounge && keyOf(lounge)), asVisitor: true }, { signal }),
    receive: (message) => {
      if (message.lounge) setLatest(message.lounge);
      return message.lounge?.state === LoungeState.CLOSED;
    },
  });

  if (inside) return <Waiting lounge={inside} />;
  if (lapse?.loungeId === lounge?.loungeId && lapse?.reason === Reason.REMOVED_BY_HOST) {
    return <Gone text={reasonText("REMOVED_BY_HOST")} shows="lapse" />;
  }
  const refusal = error ?? found.error;
  if (refusal !== undefined && !isPassing(refusal) && !refusedWith(refusal, "RATE_LIMITED")) {
    return <Gone text={explain(refusal)} />;
  }
  // A member is not shown the door for the moment that their status takes.
  const shown = lounge && (status.value || !isMember(lounge)) ? lounge : undefined;
  return (
    <Page
      title={lounge ? loungeName(lounge) : "Lounge"}
      back="/lounges"
      shows={rematch && rematch.loungeId === lounge?.loungeId ? "offer" : undefined}
    >
      <Loaded from={{ ...found, data: shown }}>
        {(lounge) => (
          <>
            <div class="panel stack">
              <LoungeTerms lounge={lounge} />
              <Door lounge={lounge} />
            </div>
            {lounge.state !== LoungeState.CLOSED && <Members lounge={lounge} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
