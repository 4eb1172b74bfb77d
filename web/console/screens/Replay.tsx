import { useLoad } from "../../src/api/hooks";
import { BackLink, Title } from "../../src/parts/heading";
import { Empty, Loaded } from "../../src/parts/Loaded";
import { MatchViewer } from "../../src/replay/MatchViewer";
import { replay } from "../../src/words/replay";
import { tables } from "../api/services";
import { PlayerLink } from "../parts/columns";
import { Panel } from "../parts/Panel";
import { players } from "../words/players";
import { Entrance } from "./SignIn";

export function Replay({ roomId }: { roomId: string }) {
  const loading = useLoad(() => tables.getMatchReplay({ roomId }), roomId);
  const match = loading.data?.replay;
  if (!match?.room || !match.stages.length) {
    return (
      <Entrance>
        <div class="heading">
          <BackLink to="/" />
          <Title text={replay.title()} />
        </div>
        <Loaded from={loading}>{() => <Empty text={replay.nothing()} />}</Loaded>
      </Entrance>
    );
  }
  const people = match.room.seats.filter(({ playerId }) => playerId);
  return (
    <MatchViewer room={match.room} match={match} back="/">
      {() => (
        <Panel title={players.title()}>
          <div class="company">
            {people.map(({ playerId, displayName }) => (
              <PlayerLink key={playerId} playerId={playerId} name={displayName} />
            ))}
          </div>
        </Panel>
      )}
    </MatchViewer>
  );
}
