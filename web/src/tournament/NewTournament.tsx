import { useMemo, useState } from "preact/hooks";
import { newId } from "../api/id";
import { tournaments } from "../api/services";
import { Speed } from "../gen/taheet/game/v1/game_pb";
import { TournamentFormat } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { localInput, whole } from "../language/format";
import { GuestName, keepGuestName } from "../lounge/GuestName";
import { SpeedChoice } from "../lounge/SettingsForm";
import { Choice, Form, Stepper, Text } from "../parts/fields";
import { Page } from "../parts/Page";
import { go } from "../router";
import { common } from "../words/common";
import { formats, hosting as words } from "../words/tournaments";
import { tournamentPath } from "./address";

const LENGTHS = [15, 30, 45, 60, 90];
const HOUR_MS = 3_600_000;

export function NewTournament() {
  const tournamentId = useMemo(newId, []);
  const nextHour = useMemo(() => localInput(Math.ceil(Date.now() / HOUR_MS + 0.25) * HOUR_MS), []);
  const [start, setStart] = useState<"by hand" | "at a time">("by hand");
  const [terms, setTerms] = useState({
    format: TournamentFormat.KNOCKOUT,
    seats: 4,
    advance: 2,
    stages: 1,
    speed: Speed.NORMAL,
    arenaMinutes: 30,
  });
  const setter =
    <Name extends keyof typeof terms>(name: Name) =>
    (value: (typeof terms)[Name]) =>
      setTerms((old) => ({ ...old, [name]: value }));
  const arena = terms.format === TournamentFormat.ARENA;
  const mostThrough = Math.floor(terms.seats / 2);
  const advance = Math.min(terms.advance, mostThrough);
  const host = async (field: (name: string) => string) => {
    await keepGuestName(field);
    const settings = { ...terms, title: field("title"), ...(arena ? { advance: 0 } : { advance, arenaMinutes: 0 }) };
    const startsAtMs = BigInt(new Date(field("time")).getTime() || 0);
    const { tournament } = await tournaments.hostTournament({ tournamentId, settings, startsAtMs });
    if (tournament) go(tournamentPath(tournament), { replace: true });
  };
  return (
    <Page title={words.host()} back="/tournaments">
      <p class="muted">{words.note()}</p>
      <div class="panel">
        <Form action={words.host()} onSubmit={host}>
          <GuestName />
          <Text label={words.name()} name="title" dir="auto" autocomplete="off" />
          <Choice
            label={words.format()}
            value={terms.format}
            options={[TournamentFormat.KNOCKOUT, TournamentFormat.ARENA].map((each) => [each, formats[each]()])}
            onChange={setter("format")}
          />
          <Stepper label={words.seats()} min={2} max={13} value={terms.seats} onChange={setter("seats")} />
          {arena ? (
            <Choice
              label={words.minutes()}
              value={terms.arenaMinutes}
              options={LENGTHS.map((minutes) => [minutes, whole(minutes)])}
              onChange={setter("arenaMinutes")}
            />
          ) : (
            <Stepper label={words.advance()} min={1} max={mostThrough} value={advance} onChange={setter("advance")} />
          )}
          <Stepper label={common.stages()} min={1} max={9} value={terms.stages} onChange={setter("stages")} />
          <SpeedChoice value={terms.speed} onChange={setter("speed")} />
          <Choice<typeof start>
            label={words.start()}
            value={start}
            onChange={setStart}
            options={[
              ["by hand", words.byHand()],
              ["at a time", words.atTime()],
            ]}
          />
          {start === "at a time" ? (
            <Text label={words.time()} name="time" type="datetime-local" required defaultValue={nextHour} />
          ) : (
            <p class="muted">{words.byHandMeans()}</p>
          )}
        </Form>
      </div>
    </Page>
  );
}
