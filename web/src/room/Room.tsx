import { useEffect, useMemo } from "preact/hooks";
import { Empty, Spinner } from "../parts/Loaded";
import { Reconnecting } from "../parts/notices";
import { Page } from "../parts/Page";
import { common } from "../words/common";
import { explain } from "../words/reasons";
import { table } from "../words/table";
import { LiveRoom } from "./live";
import { MatchOver } from "./MatchOver";
import { Playing } from "./Playing";

export function Room({ roomId }: { roomId: string }) {
  const live = useMemo(() => new LiveRoom(roomId), [roomId]);
  useEffect(() => live.open(), [live]);
  const seating = live.seating.value;

  if (live.error.value !== undefined) {
    return (
      <Page title={table.table()} back="/">
        <Empty text={explain(live.error.value)}>
          <a class="button" href="/">
            {common.home()}
          </a>
        </Empty>
      </Page>
    );
  }
  if (!seating) {
    return (
      <main class="room">
        {live.lost.value && <Reconnecting outage={live.lost.value} />}
        <Spinner />
      </main>
    );
  }
  const { result } = seating.director.scene.value;
  return result ? <MatchOver result={result} company={seating.company} /> : <Playing live={live} seating={seating} />;
}
