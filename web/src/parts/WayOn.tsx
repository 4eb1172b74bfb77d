// Coins and accounts can stand between a player and a stake. Each such obstacle comes with something to press.

import { newId } from "../api/id";
import { serverTimeKnown } from "../api/serverTime";
import { economy } from "../api/services";
import { isRegistered } from "../api/session";
import { countdown, signed } from "../language/format";
import { dropDraftStake } from "../lounge/draft";
import { refreshWallet, wallet } from "../player/store";
import { andBack } from "../router";
import { playSound } from "../table/sound";
import { bulletin } from "../words/bulletin";
import { signIn, waysOn } from "../words/lobby";
import { reasonText } from "../words/reasons";
import { purse } from "../words/records";
import { useServerNow } from "./measure";
import { useAction } from "./notices";

export function atWinningsLimit(): boolean {
  const winnings = wallet.value?.dailyWinnings;
  return winnings !== undefined && winnings.coins >= winnings.limit;
}

export const lacksCoins = (needed: bigint) => (wallet.value?.wallet?.available ?? needed) < needed;

/** The refusal that a Lounge would give the player for putting up these coins, as far as can be told here. */
export function obstacleTo(staked: bigint): string | undefined {
  if (!staked) return undefined;
  if (!isRegistered.value) return "ACCOUNT_REQUIRED";
  if (atWinningsLimit()) return "DAILY_WINNINGS_REACHED";
  return lacksCoins(staked) ? "CANNOT_COVER_STAKE" : undefined;
}

export function ClaimBonus({ coins, text = purse.claim }: { coins: bigint; text?: typeof purse.claim }) {
  const [busy, run] = useAction();
  const claim = async () => {
    await economy.claimDailyBonus({ claimId: newId() }).finally(refreshWallet);
    playSound("won");
  };
  return (
    <button type="button" class="button primary" aria-busy={busy} onClick={() => run(claim)}>
      {text({ coins: signed(coins) })}
    </button>
  );
}

export function TimeLeft({ until, text }: { until: bigint; text(values: { time: string }): string }) {
  const now = useServerNow(500);
  // The wallet's answer can come before the stream's first message, which brings the time.
  return <small>{serverTimeKnown.value && text({ time: countdown(Number(until) - now) })}</small>;
}

export function FreePlay() {
  return (
    <div class="buttons">
      <a class="button" href="/practice">
        {waysOn.practice()}
      </a>
      <a class="button" href="/lounges/new" onClick={dropDraftStake}>
        {waysOn.freeLounge()}
      </a>
    </div>
  );
}

export function Update() {
  return (
    <button type="button" class="button primary" onClick={() => location.reload()}>
      {bulletin.reload()}
    </button>
  );
}

/** What the player can do about a refusal; nothing for one that needs no more than another try. */
export function WayOn({ reason }: { reason: string }) {
  const { dailyBonus: bonus, dailyWinnings: winnings } = wallet.value ?? {};
  switch (reason) {
    case "ACCOUNT_REQUIRED":
      return (
        <>
          <div class="buttons">
            <a class="button primary" href={andBack("/register")}>
              {waysOn.register()}
            </a>
            <a class="button" href={andBack("/sign-in")}>
              {signIn.action()}
            </a>
          </div>
          <small>{waysOn.keepsAll()}</small>
        </>
      );
    case "CANNOT_COVER_STAKE":
    case "CANNOT_COVER_FEE":
      return (
        <>
          {bonus?.claimable && <ClaimBonus coins={bonus.coins} text={waysOn.claim} />}
          {bonus && !bonus.claimable && <TimeLeft until={bonus.nextAtMs} text={waysOn.bonusIn} />}
          <FreePlay />
        </>
      );
    case "DAILY_WINNINGS_REACHED":
      return (
        <>
          {winnings && <TimeLeft until={winnings.resetsAtMs} text={waysOn.resetsIn} />}
          <FreePlay />
        </>
      );
    case "CLIENT_TOO_OLD":
      return <Update />;
    default:
      return null;
  }
}

export function Obstacle({ reason, text = reasonText(reason) }: { reason: string; text?: string }) {
  return (
    <div class="stack obstacle">
      <p class="warning" role="status">
        {text}
      </p>
      <WayOn reason={reason} />
    </div>
  );
}
