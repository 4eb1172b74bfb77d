import { Gift } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { useLoad, usePages } from "../api/hooks";
import { newId } from "../api/id";
import { economy } from "../api/services";
import { Cause, type DailyBonus, type Entry } from "../gen/taheet/economy/v1/economy_pb";
import { clock, moment, signed, whole } from "../language/format";
import { Change, Coin } from "../parts/figures";
import { Loaded, PagedList } from "../parts/Loaded";
import { useNow } from "../parts/measure";
import { useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { refreshWallet } from "../player/store";
import { playSound } from "../table/sound";
import { causes, purse } from "../words/records";

function Bonus({ bonus, onChange }: { bonus: DailyBonus; onChange(): void }) {
  const [busy, run] = useAction();
  const left = Number(bonus.nextAtMs) - useNow(1000);
  const due = !bonus.claimable && left <= 0;
  useEffect(() => {
    if (due) onChange();
  }, [due]);
  const claim = async () => {
    await economy.claimDailyBonus({ claimId: newId() }).finally(onChange);
    playSound("won");
  };
  return (
    <div class="tile gold">
      <span class="badge">
        <Gift />
      </span>
      <b class="lines">{purse.bonus()}</b>
      {bonus.claimable ? (
        <button type="button" class="button primary" aria-busy={busy} onClick={() => run(claim)}>
          {purse.claim({ coins: signed(bonus.coins) })}
        </button>
      ) : (
        <small>{purse.nextBonus({ time: clock(left) })}</small>
      )}
    </div>
  );
}

function EntryRow({ entry }: { entry: Entry }) {
  const settled = entry.cause === Cause.SETTLEMENT;
  const Row = settled ? "a" : "div";
  return (
    <Row class="row" href={settled ? `/replay/${entry.roomId}` : undefined}>
      <span class="lines">
        <b>{(causes[entry.cause] ?? causes[Cause.UNSPECIFIED])()}</b>
        {entry.note && <bdi class="muted">{entry.note}</bdi>}
        <small>
          {moment(entry.createdAtMs)}
          {settled && ` · ${purse.outcome({ coins: signed(entry.availableChange + entry.heldChange) })}`}
        </small>
      </span>
      <span class="lines end">
        <Change by={entry.availableChange} />
        <small>{purse.balance({ n: entry.wallet?.available ?? 0 })}</small>
      </span>
    </Row>
  );
}

export function Wallet() {
  const state = useLoad(refreshWallet);
  const entries = usePages(async (pageToken) => {
    const page = await economy.listEntries({ pageToken });
    return [page.entries, page.nextPageToken];
  });
  const reload = () => {
    state.reload();
    entries.reload();
  };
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
            {dailyBonus && <Bonus bonus={dailyBonus} onChange={reload} />}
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
