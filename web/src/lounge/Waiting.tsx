import { Plus, Settings, Share2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { newId } from "../api/id";
import { lounges } from "../api/services";
import { playerId } from "../api/session";
import { BotLevel } from "../gen/taheet/game/v1/game_pb";
import { type Lounge, type LoungeSettings, LoungeState, type Member } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { countdown } from "../language/format";
import { WithFriends } from "../laterParts";
import { Confirm, Dialog } from "../parts/Dialog";
import { useServerNow } from "../parts/measure";
import { complain, shareLink, useAction } from "../parts/notices";
import { Page } from "../parts/Page";
import { Obstacle, obstacleTo } from "../parts/WayOn";
import { owesConsent } from "../player/alerts";
import { keepLounge, refreshStatus } from "../player/store";
import { go, rewrite, useKept } from "../router";
import { common, levels } from "../words/common";
import { rematch, lounge as words } from "../words/lobby";
import { loungeName, loungePath, stakeOf } from "./address";
import { keepSeat } from "./enter";
import { LoungeTerms } from "./Lounges";
import { Members } from "./Members";
import { SettingsForm } from "./SettingsForm";

const keep = ({ lounge }: { lounge?: Lounge }) => keepLounge(lounge);

function Code({ lounge }: { lounge: Lounge }) {
  const [first] = useKept("code", lounge.code);
  const link = loungePath(lounge);
  // People send the address from the browser's bar too.
  useEffect(() => rewrite(link), [link]);
  return (
    <>
      <div class="invitation">
        <span class="lines">
          <small>{words.code()}</small>
          <b class="code">{lounge.code}</b>
        </span>
        <button type="button" class="button" onClick={() => shareLink(link)}>
          <Share2 />
          {words.invite()}
        </button>
      </div>
      {lounge.code !== first && (
        <p class="warning" role="status">
          {words.newCode()}
        </p>
      )}
    </>
  );
}

function AddBot({ loungeId }: { loungeId: string }) {
  const [, run] = useAction();
  return (
    <fieldset>
      <legend>{words.addBot()}</legend>
      <div class="buttons">
        {[BotLevel.EASY, BotLevel.MEDIUM, BotLevel.HARD].map((level) => (
          <button
            type="button"
            key={level}
            class="button"
            onClick={() => run(() => lounges.addBot({ loungeId, botId: newId(), level }).then(keep))}
          >
            <Plus />
            {levels[level]()}
          </button>
        ))}
      </div>
    </fieldset>
  );
}

/** What the start waits for, as the player would put it. */
function Awaited({ lounge }: { lounge: Lounge }) {
  const kept = Number(lounge.seatsKeptUntilMs) - useServerNow(500);
  const text = () => {
    if (lounge.state !== LoungeState.OPEN) return words.starting();
    if (owesConsent(lounge)) {
      return `${common.stakeEach({ n: lounge.settings?.stake ?? 0 })}. ${words.held({ n: stakeOf(lounge) })}`;
    }
    return lounge.hostId === playerId.value ? "" : words.waitForHost();
  };
  return (
    <div class="centred">
      <p role="status">{text()}</p>
      {lounge.invited.length > 0 && kept > 0 && <small>{rematch.awaited({ time: countdown(kept) })}</small>}
    </div>
  );
}

function leavingMeans({ members, invited }: Lounge): string {
  if (members.filter(({ bot }) => !bot).length > 1) return words.leavePasses();
  return invited.length ? words.leaveWithdraws() : words.leaveCloses();
}

/** A Lounge from the inside, until its match starts. */
export function Waiting({ lounge }: { lounge: Lounge }) {
  const [asked, setAsked] = useState<"settings" | "leave" | Member>();
  const [busy, run] = useAction();
  const { loungeId, members, invited } = lounge;
  const { stake = 0n, stages = 0, seats = 0, listed } = lounge.settings ?? {};
  const hosting = lounge.hostId === playerId.value;
  const owes = owesConsent(lounge);
  const obstacle = owes ? obstacleTo(stakeOf(lounge)) : undefined;
  const close = () => setAsked(undefined);

  const update = (settings: LoungeSettings) => lounges.updateLounge({ loungeId, settings }).then(keep).then(close);
  const accept = () => lounges.acceptStake({ loungeId, stake, stages }).then(keep);
  const start = () => lounges.startLounge({ loungeId }).then(keepSeat);
  const remove = ({ memberId }: Member) => lounges.removeMember({ loungeId, memberId }).then(keep);
  const onRemove = (member: Member) => (member.bot ? remove(member).catch(complain) : setAsked(member));
  const leave = async () => {
    await lounges.leaveLounge({ loungeId });
    go("/lounges", { replace: true });
    await refreshStatus();
  };

  return (
    <Page title={loungeName(lounge)} shows="lounge">
      {obstacle && (
        <div class="panel">
          <Obstacle reason={obstacle} />
        </div>
      )}
      <div class="panel stack">
        <Code lounge={lounge} />
        <div class="heading">
          <LoungeTerms lounge={lounge} />
          {hosting && (
            <button type="button" class="icon" aria-label={words.edit()} onClick={() => setAsked("settings")}>
              <Settings />
            </button>
          )}
        </div>
      </div>
      <WithFriends>{({ WhileWaiting }) => <WhileWaiting lounge={lounge} />}</WithFriends>
      <Members lounge={lounge} onRemove={hosting ? onRemove : undefined}>
        {hosting && !stake && members.length + invited.length < seats && <AddBot loungeId={loungeId} />}
      </Members>
      <div class="pinned">
        <Awaited lounge={lounge} />
        <div class="buttons">
          {owes && !obstacle && (
            <button type="button" class="button primary" aria-busy={busy} onClick={() => run(accept)}>
              {words.acceptStake()}
            </button>
          )}
          {hosting && !owes && (
            <button
              type="button"
              class="button primary"
              aria-busy={busy || lounge.state !== LoungeState.OPEN}
              onClick={() => run(start)}
            >
              {words.start()}
            </button>
          )}
          <button type="button" class="button" onClick={() => (hosting ? setAsked("leave") : run(leave))}>
            {words.leave()}
          </button>
        </div>
      </div>
      {asked === "settings" && hosting && (
        <Dialog title={words.edit()} onClose={close}>
          <SettingsForm initial={lounge.settings} action={common.save()} onSubmit={update} />
        </Dialog>
      )}
      {asked === "leave" && (
        <Confirm title={words.leaveTitle()} action={words.leave()} onConfirm={leave} onClose={close}>
          <p>{leavingMeans(lounge)}</p>
        </Confirm>
      )}
      {typeof asked === "object" && (
        <Confirm
          title={words.remove({ name: asked.displayName })}
          action={words.confirmRemoval()}
          onConfirm={() => remove(asked)}
          onClose={close}
        >
          <p>
            {words.removeForGood()} {!listed && words.removeChangesCode()}
          </p>
        </Confirm>
      )}
    </Page>
  );
}
