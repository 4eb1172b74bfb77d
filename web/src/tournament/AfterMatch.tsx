import { Trophy } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { EntrantState } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { go } from "../router";
import { tournamentBar } from "../words/tournamentBar";
import { tournamentPath } from "./address";
import { useTournament } from "./live";
import { MyStanding } from "./MyEntry";

const READING_MS = 10_000;

/** On a match's result, in place of a rematch. Whoever has more to play is taken back to wait with the bracket. */
export function AfterMatch({ tournamentId, roomId }: { tournamentId: string; roomId: string }) {
  const tournament = useTournament(tournamentId).data;
  const me = tournament?.me;
  const to = tournamentPath(tournament ?? { tournamentId });
  const waits = me?.state === EntrantState.WAITING;
  useEffect(() => {
    if (!waits) return;
    // Not from under a report that is being written.
    const timer = setInterval(() => document.querySelector("dialog[open]") || go(to, { replace: true }), READING_MS);
    return () => clearInterval(timer);
  }, [waits]);
  return (
    <>
      {tournament && me && me.roomId !== roomId && <MyStanding tournament={tournament} me={me} />}
      <a class="button primary" href={to}>
        <Trophy />
        {tournamentBar.back()}
      </a>
    </>
  );
}
