import { ChevronRight } from "lucide-preact";
import { usePages } from "../api/hooks";
import { history } from "../api/services";
import { playerId } from "../api/session";
import { type MatchResult, RoomKind } from "../gen/taheet/game/v1/game_pb";
import { moment } from "../language/format";
import { Choice } from "../parts/fields";
import { Change, Medal } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { useKept } from "../router";
import { common, kinds, stageCount } from "../words/common";
import { waysOn } from "../words/lobby";
import { matches } from "../words/records";

function MatchRow({ match }: { match: MatchResult }) {
  const mine = match.standings.find(({ seat }) => match.seats[seat]?.playerId === playerId.value);
  return (
    <a class="row" href={`/replay/${match.roomId}`}>
      {mine && <Medal place={mine.place} />}
      <span class="lines">
        <b>
          {mine ? matches.placeOf({ n: mine.place, total: match.seats.length }) : matches.unfinished()}{" "}
          <span class="tag">{kinds[match.kind]?.()}</span>
        </b>
        <small>
          {moment(match.finishedAtMs)}
          {mine && ` · ${stageCount(match.stages.length)}`}
        </small>
      </span>
      {mine && match.stake > 0 && <Change by={mine.coins} />}
      <ChevronRight class="with-text" />
    </a>
  );
}

export function Matches() {
  const [kind, setKind] = useKept("kind", RoomKind.UNSPECIFIED);
  const played = usePages(async (pageToken) => {
    const page = await history.listMatches({ pageToken, kind });
    return [page.matches, page.nextPageToken];
  }, kind);
  const options = [RoomKind.UNSPECIFIED, RoomKind.RANKED, RoomKind.LOUNGE, RoomKind.PRACTICE];
  return (
    <Page title={matches.title()}>
      <Choice<RoomKind>
        bare
        label={matches.kind()}
        value={kind}
        onChange={setKind}
        options={options.map((each) => [each, each ? kinds[each]() : common.all()])}
      />
      <PagedList from={played} empty={matches.empty()} onward={["/practice", waysOn.practice()]}>
        {(match) => <MatchRow match={match} />}
      </PagedList>
    </Page>
  );
}
