import { useMemo } from "preact/hooks";
import { useLoad } from "../api/hooks";
import { refusedWith } from "../api/refusal";
import { history } from "../api/services";
import { playerId } from "../api/session";
import { Empty, Loaded } from "../parts/Loaded";
import { Page } from "../parts/Page";
import { SafetyButton } from "../safety/SafetyDialog";
import { peopleIn } from "../safety/subjects";
import { explain } from "../words/reasons";
import { replay } from "../words/replay";
import { countChoices } from "./choices";
import { MatchViewer, type Viewing } from "./MatchViewer";
import { Review } from "./Review";

function OwnReview({ roomId, company, films, mistake, study }: Viewing & { roomId: string }) {
  const choices = useMemo(() => countChoices(films, company.me ?? -1), [films, company.me]);
  if (company.me === undefined) return null;
  return <Review roomId={roomId} company={company} choices={choices} shown={mistake} onShow={study} />;
}

export function Replay({ roomId }: { roomId: string }) {
  const match = useLoad((signal) => history.getReplay({ roomId }, { signal }), roomId);
  if (match.data?.room && match.data.stages.length) {
    return (
      <MatchViewer room={match.data.room} match={match.data} back="/matches" viewerId={playerId.value}>
        {(viewing) => (
          <>
            <OwnReview roomId={roomId} {...viewing} />
            <SafetyButton subjects={peopleIn(viewing.company, roomId)} />
          </>
        )}
      </MatchViewer>
    );
  }
  return (
    <Page title={replay.title()} back="/matches">
      {match.data || refusedWith(match.error, "MATCH_REMOVED", "MATCH_VOIDED", "ROOM_NOT_FOUND") ? (
        <Empty text={match.data ? replay.nothing() : explain(match.error)}>
          <a class="button" href="/matches">
            {replay.others()}
          </a>
        </Empty>
      ) : (
        <Loaded from={match}>{() => null}</Loaded>
      )}
    </Page>
  );
}
