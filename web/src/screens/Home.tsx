import { BookOpen, Bot, Gift, Play, Swords, Trophy, Users } from "lucide-preact";
import { useLoad } from "../api/hooks";
import { playerId, session } from "../api/session";
import { CardFace } from "../cards/CardFace";
import { InstallOffer } from "../install/Install";
import { Title } from "../parts/heading";
import { Notice } from "../parts/Notice";
import { useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { Tile } from "../parts/Tile";
import { refreshStatus, status, wallet } from "../player/store";
import { path } from "../router";
import { stored } from "../stored";
import { guide } from "../words/guide";
import { home, lounge, ranked } from "../words/lobby";
import { tournamentBar } from "../words/tournamentBar";
import { startPractice } from "./Practice";

/** The Practice room that the player was last told is waiting for them, so that its closing can be told too. */
const leftPractice = stored("left-practice", "");

function forgetPractice(): void {
  leftPractice.value = "";
}

path.subscribe((at) => at === `/room/${leftPractice.peek()}` && forgetPractice());

export function Home() {
  const [busy, run] = useAction();
  const player = playerId.value;
  // Asked afresh, because the stream may not yet tell of a Practice that the player has just ended.
  useLoad(async (signal) => {
    if (!player) return forgetPractice();
    const { practiceRoomId } = await refreshStatus();
    if (practiceRoomId && !signal.aborted && !busy) leftPractice.value = practiceRoomId;
  }, player);
  const unfinished = status.value?.practiceRoomId;
  const note = () => {
    if (unfinished) return `${home.inPractice()}. ${home.closesIdle()}`;
    return session.value ? home.welcome({ name: session.value.name }) : home.playNowNote();
  };
  return (
    <Page wide>
      {unfinished === "" && leftPractice.value && <Notice text={home.practiceClosed()} onRead={forgetPractice} />}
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
            {unfinished ? home.continuePractice() : home.playNow()}
          </button>
          <small>{note()}</small>
        </div>
      </section>
      <div class="modes">
        <Tile to="/ranked" icon={Swords} tone="red" title={ranked.title()} note={home.ranked()} />
        <Tile to="/lounges" icon={Users} tone="blue" title={lounge.title()} note={home.lounges()} />
        <Tile to="/tournaments" icon={Trophy} tone="violet" title={tournamentBar.title()} note={tournamentBar.tile()} />
      </div>
      <div class="modes">
        <Tile to="/practice" icon={Bot} tone="green" title="Practice" note={home.practice()} />
        {wallet.value?.dailyBonus?.claimable && (
          <Tile to="/wallet" icon={Gift} tone="gold" title={home.bonusWaiting()} />
        )}
        <Tile to="/guide/round" icon={BookOpen} tone="green" title={guide.watch()} note={home.learn()} />
      </div>
      <InstallOffer />
    </Page>
  );
}
