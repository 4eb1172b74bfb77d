import { BookOpen, Bot, Gift, Play, Swords, Undo2, Users } from "lucide-preact";
import { useLoad } from "../api/hooks";
import { matchmaking } from "../api/services";
import { playerId, session } from "../api/session";
import { CardFace } from "../cards/CardFace";
import type { GetStatusResponse } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import { loungePath } from "../lounge/address";
import { useAction } from "../parts/notices";
import { Page, Title } from "../parts/Page";
import { Tile } from "../parts/Tile";
import { wallet } from "../player/store";
import { guide } from "../words/guide";
import { home, lounge, ranked } from "../words/lobby";
import { results } from "../words/table";
import { startPractice } from "./Practice";

/** The way back to wherever the player was. */
export function Unfinished({ status }: { status: GetStatusResponse }) {
  const way = (to: string, title: string) => (
    <Tile to={to} icon={Undo2} tone="gold" title={title} note={home.resume()} />
  );
  if (status.roomId) return way(`/room/${status.roomId}`, home.inMatch());
  if (status.lounge) return way(loungePath(status.lounge), home.inLounge());
  if (status.ticket) return way("/ranked", home.inQueue());
  if (status.rematch) return way(loungePath(status.rematch), results.rematchOffered());
  return status.practiceRoomId ? way(`/room/${status.practiceRoomId}`, home.inPractice()) : null;
}

export function Home() {
  const [busy, run] = useAction();
  const player = playerId.value;
  const status = useLoad(async (signal) => (player ? matchmaking.getStatus({}, { signal }) : undefined), player).data;
  return (
    <Page wide>
      {status && <Unfinished status={status} />}
      <section class="hero">
        <div class="fan" aria-hidden="true">
          {["TD", "JC", "QH", "KC", "AS"].map((card) => (
            <CardFace key={card} card={card} />
          ))}
        </div>
        <div class="pitch">
          <Title text="TAHEET" />
          <p>{home.tagline()}</p>
          <button type="button" class="button primary large" aria-busy={busy} onClick={() => run(startPractice)}>
            <Play class="with-text" />
            {home.playNow()}
          </button>
          <small>{session.value ? home.welcome({ name: session.value.name }) : home.playNowNote()}</small>
        </div>
      </section>
      <div class="modes">
        <Tile to="/ranked" icon={Swords} tone="red" title={ranked.title()} note={home.ranked()} />
        <Tile to="/lounges" icon={Users} tone="blue" title={lounge.title()} note={home.lounges()} />
        <Tile to="/practice" icon={Bot} tone="green" title="Practice" note={home.practice()} />
      </div>
      <div class="modes">
        {wallet.value?.dailyBonus?.claimable && (
          <Tile to="/wallet" icon={Gift} tone="gold" title={home.bonusWaiting()} />
        )}
        <Tile to="/guide/round" icon={BookOpen} tone="green" title={guide.watch()} note={home.learn()} />
      </div>
    </Page>
  );
}
