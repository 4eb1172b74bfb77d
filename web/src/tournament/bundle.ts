// Tournaments' screens: what `laterParts.ts` fetches as one file.

export { AfterMatch } from "./AfterMatch";
export { NewTournament } from "./NewTournament";
export { TournamentPage } from "./TournamentPage";
export { Tournaments } from "./Tournaments";
export { Trophies } from "./Trophies";
