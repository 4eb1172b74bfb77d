import { Trophy } from "lucide-preact";
import { usePages } from "../api/hooks";
import { tournaments } from "../api/services";
import { day } from "../language/format";
import { Change } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { matches } from "../words/records";
import { tournamentBar } from "../words/tournamentBar";
import { tournaments as words } from "../words/tournaments";
import { inOurLanguage, tournamentPath } from "./address";

const PAGE = 5;

/** It is nothing for a player who has none. */
export function Trophies({ playerId }: { playerId: string }) {
  const won = usePages(async (pageToken) => {
    const page = await tournaments.listTrophies({ playerId, pageToken, pageSize: PAGE });
    return [page.trophies, page.nextPageToken];
  });
  if (!won.data?.length) return null;
  return (
    <section class="stack">
      <h2>{words.trophies()}</h2>
      <PagedList from={won} empty="">
        {(trophy) => (
          <a class="row" href={tournamentPath(trophy)}>
            <span class={`medal trophy place-${trophy.place}`}>
              <Trophy />
            </span>
            <span class="lines">
              <bdi class="name">{inOurLanguage(trophy.title, trophy.titleAr) || tournamentBar.one()}</bdi>
              <small>
                {matches.placeOf({ n: trophy.place, total: trophy.entrants })} · {day(trophy.wonAtMs)}
              </small>
            </span>
            {trophy.prize > 0 && <Change by={trophy.prize} />}
          </a>
        )}
      </PagedList>
    </section>
  );
}
