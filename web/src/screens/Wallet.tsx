import { Gift } from "lucide-preact";
import { useLoad, usePages, useReloadOn } from "../api/hooks";
import { economy } from "../api/services";
import { Cause, type DailyBonus, type Entry } from "../gen/taheet/economy/v1/economy_pb";
import { moment, whole } from "../language/format";
import { Change, Coin } from "../parts/figures";
import { Loaded, PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { atWinningsLimit, ClaimBonus, FreePlay, Obstacle, TimeLeft } from "../parts/WayOn";
import { wallet as current, refreshWallet } from "../player/store";
import { tournamentPath } from "../tournament/address";
import { causes, purse } from "../words/records";

function Bonus({ bonus }: { bonus: DailyBonus }) {
  return (
    <div class="tile gold">
      <span class="badge">
        <Gift />
      </span>
      <b class="lines">{purse.bonus()}</b>
      {bonus.claimable ? (
        <ClaimBonus coins={bonus.coins} />
      ) : (
        <TimeLeft until={bonus.nextAtMs} text={purse.nextBonus} />
      )}
    </div>
  );
}

/** Its figure is what the player gained or lost. A stake that is held or given back is neither, and has no sign. */
function EntryRow({ entry }: { entry: Entry }) {
  const { cause, availableChange, heldChange } = entry;
  const gained = availableChange + heldChange;
  const settled = cause === Cause.SETTLEMENT;
  const outcome = gained > 0 ? purse.won : gained < 0 ? purse.lost : purse.even;
  const to = entry.tournamentId ? tournamentPath(entry) : settled ? `/replay/${entry.roomId}` : undefined;
  const prized = cause === Cause.TOURNAMENT_RESULT;
  const Row = to ? "a" : "div";
  return (
    <Row class="row" href={to}>
      <span class="lines">
        <b>{(settled ? outcome : (causes[cause] ?? causes[Cause.UNSPECIFIED]))()}</b>
        {entry.note && <bdi class="muted">{entry.note}</bdi>}
        {cause === Cause.WITHHELD && <small>{purse.whyWithheld()}</small>}
        {settled && <small>{purse.cameBack({ staked: -heldChange, back: availableChange })}</small>}
        {prized && <small>{purse.feeAndPrize({ fee: -heldChange, prize: availableChange })}</small>}
        <small>{moment(entry.createdAtMs)}</small>
      </span>
      <span class="lines end">
        {gained || settled || prized ? (
          <Change by={gained} />
        ) : (
          <span class="muted">{whole(Math.abs(Number(heldChange)))}</span>
        )}
        <small>{purse.balance({ n: entry.wallet?.available ?? 0 })}</small>
      </span>
    </Row>
  );
}

export function Wallet() {
  const state = { ...useLoad(refreshWallet), data: current.value };
  const entries = usePages(async (pageToken) => {
    const page = await economy.listEntries({ pageToken });
    return [page.entries, page.nextPageToken];
  });
  useReloadOn(`${state.data?.wallet?.available} ${state.data?.wallet?.held}`, entries);
  return (
    <Page title={purse.title()} back="/">
      <Loaded from={state}>
        {({ wallet, dailyBonus, dailyWinnings }) => (
          <>
            <div class="panel balance">
              <small>{purse.available()}</small>
              <b>
                <Coin />
                {whole(wallet?.available ?? 0)}
              </b>
              {wallet?.held ? <span>{purse.held({ n: wallet.held })}</span> : null}
              {dailyWinnings?.coins ? (
                <small>{purse.winnings({ n: dailyWinnings.coins, limit: dailyWinnings.limit })}</small>
              ) : null}
              <small>{purse.playMoney()}</small>
            </div>
            {dailyBonus && <Bonus bonus={dailyBonus} />}
            {atWinningsLimit() ? <Obstacle reason="DAILY_WINNINGS_REACHED" /> : !wallet?.available && <FreePlay />}
            <h2>{purse.history()}</h2>
            <PagedList from={entries} empty={purse.empty()}>
              {(entry) => <EntryRow entry={entry} />}
            </PagedList>
          </>
        )}
      </Loaded>
    </Page>
  );
}
