import { Plus } from "lucide-preact";
import { usePages } from "../api/hooks";
import { tournaments } from "../api/services";
import { type Tournament, TournamentList } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { Choice, Form, Text, VERBATIM } from "../parts/fields";
import { Medal } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { go, useKept } from "../router";
import { inbox } from "../words/inbox";
import { lounge } from "../words/lobby";
import { board } from "../words/records";
import { tournamentBar } from "../words/tournamentBar";
import { hosting, tournaments as words } from "../words/tournaments";
import { tournamentName, tournamentNamed, tournamentPath } from "./address";
import { Facts, Tags } from "./facts";
import { isToCome } from "./live";

const LISTS = [
  { list: TournamentList.CURRENT, name: words.current, empty: words.noneCurrent },
  { list: TournamentList.MINE, name: words.mine, empty: words.noneMine },
  { list: TournamentList.FINISHED, name: words.finished, empty: words.noneFinished },
];

function TournamentRow({ tournament }: { tournament: Tournament }) {
  const { me, hostId } = tournament;
  return (
    <a class="row event" href={tournamentPath(tournament)}>
      <span class="lines">
        <bdi class="name">{tournamentName(tournament)}</bdi>
        <span class="tags">
          <Tags tournament={tournament} />
          {hostId && <span class="tag">{lounge.private()}</span>}
          {me && isToCome(tournament) && <span class="tag gold">{words.entered()}</span>}
        </span>
        <Facts tournament={tournament} />
      </span>
      {me?.place ? <Medal place={me.place} /> : null}
    </a>
  );
}

async function find(field: (name: string) => string): Promise<void> {
  const { tournament } = await tournaments.getTournament(tournamentNamed(field("code")));
  if (tournament) go(tournamentPath(tournament));
}

export function Tournaments() {
  const [list, setList] = useKept("list", TournamentList.CURRENT);
  const listed = usePages(async (pageToken) => {
    const page = await tournaments.listTournaments({ list, pageToken });
    return [page.tournaments, page.nextPageToken];
  }, list);
  return (
    <Page title={tournamentBar.title()} back="/">
      <Choice<TournamentList>
        bare
        label={board.show()}
        value={list}
        onChange={setList}
        options={LISTS.map((each) => [each.list, each.name()])}
      />
      <PagedList from={listed} empty={LISTS.find((each) => each.list === list)?.empty() ?? ""}>
        {(tournament) => <TournamentRow tournament={tournament} />}
      </PagedList>
      <a class="button primary" href="/tournaments/new">
        <Plus />
        {hosting.host()}
      </a>
      <div class="panel">
        <Form inline tone="" action={inbox.open()} onSubmit={find}>
          <Text
            label={words.codeOrLink()}
            name="code"
            dir="ltr"
            autocomplete="off"
            placeholder="ABCD 1234"
            {...VERBATIM}
          />
        </Form>
      </div>
    </Page>
  );
}
