import { Plus } from "lucide-preact";
import { type Tournament, TournamentState } from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { Text } from "../../src/parts/fields";
import { tournamentName } from "../../src/tournament/address";
import { tournaments } from "../api/services";
import { Act, type Filled } from "../parts/Act";
import { events as words } from "../words/tournaments";
import { TermsFields, termsOf, ZoneField } from "./terms";

function schedule(filled: Filled) {
  const { id: tournamentId, text, reason } = filled;
  const localStart = text("local_start").replace("T", " ");
  const timeZone = localStart && text("time_zone");
  return tournaments.scheduleTournament({ tournamentId, settings: termsOf(filled), localStart, timeZone, reason });
}

export function Schedule() {
  return (
    <Act primary icon={Plus} call={tournaments.scheduleTournament} send={schedule}>
      <TermsFields />
      <div class="fields">
        <ZoneField />
        <Text label={words.localStart()} name="local_start" type="datetime-local" />
      </div>
      <small>{words.byHand()}</small>
    </Act>
  );
}

export function TournamentActs({ tournament }: { tournament: Tournament }) {
  const { tournamentId, state } = tournament;
  const subject = tournamentName(tournament);
  return (
    <>
      {state === TournamentState.CHECK_IN && (
        <Act
          call={tournaments.startTournament}
          subject={subject}
          means={words.startMeans()}
          send={({ reason }) => tournaments.startTournament({ tournamentId, reason })}
        />
      )}
      {state <= TournamentState.RUNNING && (
        <Act
          danger
          call={tournaments.cancelTournament}
          subject={subject}
          means={words.cancelMeans()}
          send={({ reason }) => tournaments.cancelTournament({ tournamentId, reason })}
        />
      )}
    </>
  );
}
