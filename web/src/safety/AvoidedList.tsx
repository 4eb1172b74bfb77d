import { useLoad } from "../api/hooks";
import type { Player as Account } from "../gen/taheet/accounts/v1/accounts_pb";
import { BotLevel } from "../gen/taheet/game/v1/game_pb";
import { leftToRight } from "../language/format";
import { PagedList } from "../parts/Loaded";
import { useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { Player } from "../parts/Player";
import { avoided } from "../player/store";
import { safety } from "../words/conduct";
import { refreshAvoided, setBlocked, setMuted, standingWith } from "./avoided";

function AvoidedRow({ player }: { player: Account }) {
  const [busy, run] = useAction();
  const { playerId, playerCode } = player;
  const { blocked, muted } = standingWith(playerId);
  const undo = (text: string, set: typeof setMuted) => (
    <button type="button" class="button" aria-busy={busy} onClick={() => run(() => set(playerId, false))}>
      {text}
    </button>
  );
  return (
    <div class="row avoided">
      <a class="lines" href={`/profile/${playerId}`}>
        <Player company={{ seats: [{ ...player, bot: BotLevel.UNSPECIFIED }] }} seat={0} />
        <small>{leftToRight(playerCode)}</small>
      </a>
      <div class="buttons">
        {blocked && undo(safety.unblock(), setBlocked)}
        {muted && undo(safety.unmute(), setMuted)}
      </div>
    </div>
  );
}

export function AvoidedList() {
  const list = { ...useLoad(refreshAvoided), data: avoided.value };
  return (
    <Page title={safety.list()} back="/settings">
      <PagedList from={list} empty={safety.nobody()}>
        {({ player }) => player && <AvoidedRow key={player.playerId} player={player} />}
      </PagedList>
    </Page>
  );
}
