import { create } from "@bufbuild/protobuf";
import { DoorOpen, Eye, Swords, UserMinus, Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { newId } from "../api/id";
import { friendships } from "../api/services";
import { Speed } from "../gen/taheet/game/v1/game_pb";
import { LoungeSettingsSchema } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { SettingsForm } from "../lounge/SettingsForm";
import { Confirm, Dialog } from "../parts/Dialog";
import { complain, useAction } from "../parts/notices";
import { Row } from "../parts/Row";
import { presence } from "../player/store";
import { friends as words } from "../words/friends";
import { explain } from "../words/reasons";
import { challenge, inviteToLounge, openLounge, sitsWithMe, watch } from "./invitations";
import { refreshFriends } from "./lists";
import type { Named } from "./Person";

const DUEL = create(LoungeSettingsSchema, { seats: 2, stages: 1, speed: Speed.NORMAL, spectatorsAllowed: true });

function Duel({ who, onClose }: { who: Named; onClose(): void }) {
  const loungeId = useMemo(newId, []);
  return (
    <Dialog title={words.duelWith({ name: who.displayName })} onClose={onClose}>
      <SettingsForm
        duel
        initial={DUEL}
        action={words.challenge()}
        onSubmit={(settings) => challenge(who, loungeId, settings)}
      />
    </Dialog>
  );
}

interface Props {
  who: Named;
  onInvited?(): void;
  /** More rows. */
  children?: ComponentChildren;
}

/** All that one can do with a friend. */
export function FriendActions({ who, onInvited, children }: Props) {
  const [asked, setAsked] = useState<"duel" | "remove">();
  const [error, setError] = useState<unknown>();
  const [busy, run] = useAction(setError);
  const { playerId, displayName: name } = who;
  const { watchable, listedLoungeId } = presence.value?.get(playerId) ?? {};
  const close = () => setAsked(undefined);
  const doing = (action: () => Promise<unknown>) => ({
    "aria-busy": busy,
    onClick: () => {
      setError(undefined);
      run(action);
    },
  });
  // A refusal can come after the new Lounge has taken this screen's place.
  const invite = () => inviteToLounge(who).then(onInvited, openLounge.value ? undefined : complain);
  const remove = () => friendships.removeFriend({ playerId }).then(refreshFriends);
  return (
    <>
      <div class="list">
        {watchable && (
          <Row icon={Eye} title={words.watchMatch()} note={words.watchMeans()} {...doing(() => watch(who))} />
        )}
        {listedLoungeId && <Row icon={DoorOpen} title={words.joinLounge()} href={`/lounge/${listedLoungeId}`} />}
        {!sitsWithMe(playerId) && (
          <Row
            icon={Users}
            title={words.inviteToLounge()}
            note={!openLounge.value && words.opensLounge()}
            {...doing(invite)}
          />
        )}
        <Row icon={Swords} title={words.duel()} note={words.duelMeans()} onClick={() => setAsked("duel")} />
        {children}
        <Row icon={UserMinus} title={words.remove()} onClick={() => setAsked("remove")} />
      </div>
      {error !== undefined && (
        <p class="problem" role="alert">
          {explain(error)}
        </p>
      )}
      {asked === "duel" && <Duel who={who} onClose={close} />}
      {asked === "remove" && (
        <Confirm title={words.removeTitle({ name })} action={words.remove()} onConfirm={remove} onClose={close}>
          <p>{words.removeMeans()}</p>
        </Confirm>
      )}
    </>
  );
}
