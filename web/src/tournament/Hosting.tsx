import { useState } from "preact/hooks";
import { tournaments } from "../api/services";
import { type Tournament, TournamentState } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { Confirm } from "../parts/Dialog";
import { useAction } from "../parts/notices";
import { hosting as words } from "../words/tournaments";
import type { Keep } from "./live";

/** The host's controls, until the start. */
export function Hosting({ tournament, keep }: { tournament: Tournament; keep: Keep }) {
  const [asked, setAsked] = useState(false);
  const [busy, run] = useAction();
  const { tournamentId, state, active, settings } = tournament;
  const least = settings?.minEntrants ?? 0;
  const start = () => tournaments.startHostedTournament({ tournamentId }).then(keep);
  const cancel = () => tournaments.cancelHostedTournament({ tournamentId }).then(keep);
  return (
    <>
      {state === TournamentState.CHECK_IN && (
        <>
          {active < least && <small role="status">{words.needs({ n: active, least })}</small>}
          <button
            type="button"
            class="button primary"
            disabled={active < least}
            aria-busy={busy}
            onClick={() => run(start)}
          >
            {words.startNow()}
          </button>
        </>
      )}
      <button type="button" class="button danger" onClick={() => setAsked(true)}>
        {words.cancel()}
      </button>
      {asked && (
        <Confirm title={words.cancel()} action={words.cancel()} onConfirm={cancel} onClose={() => setAsked(false)}>
          <p>{words.cancelMeans()}</p>
        </Confirm>
      )}
    </>
  );
}
