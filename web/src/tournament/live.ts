// A tournament as a screen follows it. The stream brings only its summary; a list reads again the page that it shows.

import { useEffect, useRef, useState } from "preact/hooks";
import { type Loading, useLoad, useReloadOn, useStream } from "../api/hooks";
import { tournaments } from "../api/services";
import { type Tournament, TournamentFormat, TournamentState } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { tournament as own, refreshStatus, status } from "../player/store";
import { tournamentNamed } from "./address";

// A large tournament changes all the time, and has many readers.
const pauseFor = ({ entrants }: Tournament) => (entrants > 256 ? 5000 : 2000);

export const isArena = ({ settings }: Tournament) => settings?.format === TournamentFormat.ARENA;
export const isToCome = ({ state }: Tournament) => state < TournamentState.RUNNING;
export const isRunning = ({ state }: Tournament) => state === TournamentState.RUNNING;
export const isRunningKnockout = (tournament: Tournament) => isRunning(tournament) && !isArena(tournament);

export type Keep = (answer: { tournament?: Tournament }) => Promise<void>;

/** `keep` takes the answer to a change that the player has made. */
export function useTournament(address: string): Loading<Tournament> & { keep: Keep } {
  const found = useLoad(
    async (signal) => (await tournaments.getTournament(tournamentNamed(address), { signal })).tournament,
  );
  const [watched, setWatched] = useState<Tournament>();
  const [answered, setAnswered] = useState<Tournament>();
  const tournamentId = found.data?.tournamentId;
  // The player's own is watched whichever screen is open.
  const fed = tournamentId === status.value?.tournamentId;
  const shared = own.value?.tournamentId === tournamentId ? own.value : undefined;
  useEffect(() => shared && setWatched(shared), [shared]);
  useStream(fed || found.data?.settled ? undefined : tournamentId, {
    open: (signal) => tournaments.watchTournament({ tournamentId }, { signal }),
    receive: ({ tournament }) => {
      if (tournament) setWatched(tournament);
      return tournament?.settled === true;
    },
  });
  const keep: Keep = async ({ tournament }) => {
    setAnswered(tournament);
    await refreshStatus().catch(() => undefined);
  };
  // Of two with one version, the stream's has more in it than the answer to a change.
  const newest = [watched, found.data, answered].reduce((a, b) => (b && (!a || b.version > a.version) ? b : a));
  return { ...found, data: newest, keep };
}

/** Follows `value`, but changes at most once in `ms`. */
function useSlowed<Value>(value: Value, ms: number): Value {
  const [shown, setShown] = useState(value);
  const changedAt = useRef(0);
  useEffect(() => {
    if (value === shown) return;
    const show = () => {
      changedAt.current = performance.now();
      setShown(value);
    };
    const timer = setTimeout(show, changedAt.current + ms - performance.now());
    return () => clearTimeout(timer);
  }, [value, shown]);
  return shown;
}

/** One page of a tournament's list, kept current. `page` names it; the last one stays in sight until it comes. */
export function useLivePage<Page>(tournament: Tournament, page: string, load: (signal: AbortSignal) => Promise<Page>) {
  const loading = useLoad(load);
  useReloadOn(`${page} ${useSlowed(tournament.version, pauseFor(tournament))}`, loading);
  return loading;
}
