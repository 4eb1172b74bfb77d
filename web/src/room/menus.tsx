import { LogOut, Share2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { tables } from "../api/services";
import { CardText } from "../cards/CardText";
import { RoomKind } from "../gen/taheet/game/v1/game_pb";
import { Phrase } from "../gen/taheet/table/v1/room_pb";
import { Dialog } from "../parts/Dialog";
import { Form, Preference } from "../parts/fields";
import { LanguageButton } from "../parts/heading";
import { complain, shareLink } from "../parts/notices";
import { lounge } from "../player/store";
import { declineRequests, fourColours, talkShown } from "../preferences";
import { go } from "../router";
import { refreshAvoided, standingWith } from "../safety/avoided";
import { SafetyButton } from "../safety/SafetyDialog";
import { Muted, muteInForce } from "../safety/Sanctions";
import { peopleIn, titleOf } from "../safety/subjects";
import { nameOf, narrateTrick } from "../table/narration";
import type { Trick } from "../table/scene";
import { TrickRow } from "../table/TrickRow";
import { account } from "../words/account";
import { sanctions } from "../words/conduct";
import { sayings, table } from "../words/table";
import type { Seating } from "./live";
import { Scores } from "./scores";

interface Props {
  seating: Seating;
  onClose(): void;
}

/** Keeps the room told of the player's preferences. */
export function useTablePreferences({ room, company, director }: Seating): void {
  const { me } = company;
  const scene = director.scene.peek();
  const decline = room.kind === RoomKind.LOUNGE && declineRequests.value;
  const talks = me !== undefined && !scene.result && room.kind !== RoomKind.PRACTICE;
  useLoad(async () => talks && refreshAvoided(), room.roomId);
  // The room learns of a mute or a block from the account too, but not at once.
  const muted = room.seats.flatMap(({ playerId }, seat) => {
    const { blocked, muted } = standingWith(playerId);
    return blocked || muted ? [seat] : [];
  });
  const wanted = `${decline} ${muted}`;
  useEffect(() => {
    if (!talks) return;
    tables.setPreferences({ roomId: room.roomId, declineRequests: decline, mutedSeats: muted }).catch(complain);
  }, [wanted]);
}

export function LastTrickDialog({ seating: { company }, trick, onClose }: Props & { trick: Trick }) {
  return (
    <Dialog title={table.lastTrick()} onClose={onClose}>
      <TrickRow cards={trick.cards} name={(seat) => nameOf(company, seat)} />
      <p class="centred">
        <CardText text={narrateTrick(trick, company)} />
      </p>
    </Dialog>
  );
}

export function TalkDialog({ seating: { room }, onClose }: Props) {
  const say = (phrase: Phrase) => {
    onClose();
    tables.say({ roomId: room.roomId, phrase }).catch(complain);
  };
  const mute = muteInForce();
  if (mute) {
    return (
      <Dialog title={sanctions.muted()} onClose={onClose}>
        <Muted mute={mute} />
      </Dialog>
    );
  }
  return (
    <Dialog title={table.talk()} onClose={onClose}>
      <div class="sayings">
        {Object.entries(sayings).map(([code, words]) => (
          <button
            type="button"
            key={code}
            class={Phrase[Number(code)]?.startsWith("EMOJI") ? "button emoji" : "button"}
            onClick={() => say(Number(code))}
          >
            {words()}
          </button>
        ))}
      </div>
    </Dialog>
  );
}

export function LeaveDialog({ seating: { room }, onClose }: Props) {
  const leave = async () => {
    await tables.leaveRoom({ roomId: room.roomId });
    go("/");
  };
  return (
    <Dialog title={table.leave()} onClose={onClose}>
      <Form action={table.leave()} tone="danger" onSubmit={leave}>
        <p>{room.kind === RoomKind.PRACTICE ? table.leavePractice() : table.leaveReal()}</p>
      </Form>
      <button type="button" class="button" onClick={onClose}>
        {table.stay()}
      </button>
    </Dialog>
  );
}

export function MenuDialog({ seating, onClose, onLeave }: Props & { onLeave(): void }) {
  const { room, company, director } = seating;
  const { stageResults } = director.scene.value;
  const seated = company.me !== undefined;
  const ownLounge = lounge.value?.roomId === room.roomId ? lounge.value : undefined;
  const share = () => {
    onClose();
    void shareLink(`/room/${room.roomId}`);
  };
  return (
    <Dialog title={table.menu()} onClose={onClose}>
      {stageResults.length > 0 && <Scores company={company} stages={stageResults} staked={room.stake > 0} />}
      <div>
        <div class="switch">
          <span>{account.language()}</span>
          <LanguageButton />
        </div>
        <Preference label={account.fourColours()} setting={fourColours} />
        {room.kind !== RoomKind.PRACTICE && <Preference label={account.showTalk()} setting={talkShown} />}
        {seated && room.kind === RoomKind.LOUNGE && (
          <Preference label={account.declineRequests()} setting={declineRequests} />
        )}
      </div>
      <SafetyButton subjects={[...peopleIn(company, room.roomId), ...titleOf(ownLounge)]} onOpen={onClose} />
      {room.spectatorsAllowed && (
        <button type="button" class="button" onClick={share}>
          <Share2 />
          {table.invite()}
        </button>
      )}
      <button type="button" class="button danger" onClick={seated ? onLeave : () => go("/")}>
        <LogOut class="with-text" />
        {table.leave()}
      </button>
    </Dialog>
  );
}
