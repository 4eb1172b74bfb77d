import { Eye, Film, Share2 } from "lucide-preact";
import { isPassing, refusedWith } from "../api/refusal";
import { friendships } from "../api/services";
import { playerId } from "../api/session";
import { InviteList } from "../friends/Invite";
import { noteInvited } from "../friends/invitations";
import type { Named } from "../friends/Person";
import { type Tournament, TournamentState } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { Choice } from "../parts/fields";
import { Empty, Loaded } from "../parts/Loaded";
import { notify, shareLink } from "../parts/notices";
import { Page } from "../parts/Page";
import { status } from "../player/store";
import { PushOffer } from "../push/PushOffer";
import { useKept } from "../router";
import { friends } from "../words/friends";
import { push } from "../words/push";
import { explain } from "../words/reasons";
import { board } from "../words/records";
import { tournamentBar } from "../words/tournamentBar";
import { cancellations, feesRefunded, tournaments as words } from "../words/tournaments";
import { noteTournamentRoom, tournamentName, tournamentPath } from "./address";
import { Facts, Tags } from "./facts";
import { Hosting } from "./Hosting";
import { isArena, isRunning, isRunningKnockout, isToCome, type Keep, useTournament } from "./live";
import { MyEntry, StepOut } from "./MyEntry";
import { Rules } from "./Rules";
import { Standings } from "./Standings";
import { Tables } from "./Tables";

type View = "rules" | "tables" | "standings";

interface Props {
  tournament: Tournament;
  keep: Keep;
}

function Final({ tournament }: { tournament: Tournament }) {
  const { tournamentId, finalRoomId, state, me } = tournament;
  if (!finalRoomId || me?.roomId === finalRoomId) return null;
  if (isRunning(tournament)) {
    return (
      <a
        class="button primary"
        href={`/room/${finalRoomId}`}
        onClick={() => noteTournamentRoom(finalRoomId, tournamentId)}
      >
        <Eye />
        {words.watchFinal()}
      </a>
    );
  }
  if (state !== TournamentState.FINISHED) return null;
  return (
    <a class="button" href={`/replay/${finalRoomId}`}>
      <Film />
      {words.replayFinal()}
    </a>
  );
}

function Summary({ tournament, keep }: Props) {
  const { code, state, cancellation, paused, hostId, settings } = tournament;
  return (
    <div class="panel stack">
      <div class="heading">
        <span class="tags">
          <Tags tournament={tournament} />
        </span>
        <button type="button" class="button slim" onClick={() => shareLink(tournamentPath(tournament))}>
          <Share2 />
          {words.share()}
        </button>
      </div>
      {code && isToCome(tournament) && (
        <span class="lines">
          <small>{words.code()}</small>
          <b class="code">{code}</b>
        </span>
      )}
      <Facts tournament={tournament} />
      {paused && <p class="warning">{words.paused()}</p>}
      {state === TournamentState.CANCELLED && (
        <p class="warning" role="status">
          {cancellations[cancellation]?.()} {settings?.entryFee ? feesRefunded() : ""}
        </p>
      )}
      <MyEntry tournament={tournament} keep={keep} />
      {hostId === playerId.value && isToCome(tournament) && <Hosting tournament={tournament} keep={keep} />}
      <Final tournament={tournament} />
    </div>
  );
}

function Details({ tournament, keep }: Props) {
  const { tournamentId, me, hostId } = tournament;
  const [chosen, choose] = useKept<View | undefined>("view", undefined);
  const toCome = isToCome(tournament);
  const arena = isArena(tournament);
  const beforeStart = me ? "standings" : "rules";
  const view = chosen ?? (toCome ? beforeStart : isRunningKnockout(tournament) ? "tables" : "standings");
  const views: [View, string][] = [
    ["standings", toCome ? words.entrants() : words.standings()],
    ["rules", words.about()],
  ];
  if (!toCome) views.unshift(["tables", arena ? words.tables() : words.bracket()]);
  const invite = async (who: Named) => {
    await friendships.inviteToTournament({ playerId: who.playerId, tournamentId });
    noteInvited(tournamentId, who.playerId);
    notify(friends.invitedName({ name: who.displayName }));
  };
  const involved = toCome && (me !== undefined || hostId === playerId.value);
  return (
    <>
      {involved && <PushOffer text={push.forTournament()} />}
      {involved && <InviteList to={tournamentId} invite={invite} />}
      <Choice<View> bare label={board.show()} value={view} options={views} onChange={choose} />
      {view === "rules" && <Rules tournament={tournament} />}
      {view === "tables" && <Tables tournament={tournament} />}
      {view === "standings" && <Standings tournament={tournament} keep={keep} />}
      {isRunningKnockout(tournament) && <StepOut tournament={tournament} keep={keep} />}
    </>
  );
}

export function TournamentPage({ address }: { address: string }) {
  const { keep, ...loading } = useTournament(address);
  const { data: tournament, error } = loading;
  const lasting = error !== undefined && !isPassing(error) && !refusedWith(error, "RATE_LIMITED");
  return (
    <Page
      title={tournament ? tournamentName(tournament) : tournamentBar.one()}
      back="/tournaments"
      shows={tournament && tournament.tournamentId !== status.value?.tournamentId ? undefined : "tournament"}
    >
      {lasting ? (
        <Empty text={explain(error)}>
          <a class="button" href="/tournaments">
            {tournamentBar.title()}
          </a>
        </Empty>
      ) : (
        <Loaded from={loading}>
          {(tournament) => (
            <>
              <Summary tournament={tournament} keep={keep} />
              <Details tournament={tournament} keep={keep} />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}
