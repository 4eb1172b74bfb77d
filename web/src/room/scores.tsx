import type { StageResult, Standing } from "../gen/taheet/game/v1/game_pb";
import type { RatingChange } from "../gen/taheet/ranking/v1/ranking_pb";
import { Change, Medal } from "../parts/figures";
import { Player } from "../parts/Player";
import type { Company } from "../table/narration";
import { common } from "../words/common";
import { results, table } from "../words/table";

type Line = Pick<Standing, "seat" | "place" | "stagesLost" | "coins">;

/** The standings so far, by fewest stages lost and then by the lower sum of places. */
export function standingsOf(stages: readonly StageResult[], seats: number): Line[] {
  const totals = Array.from({ length: seats }, (_, seat) => ({
    seat,
    stagesLost: stages.filter(({ order }) => order.at(-1) === seat).length,
    placeSum: stages.reduce((sum, { order }) => sum + order.indexOf(seat) + 1, 0),
    coins: stages.reduce((sum, { coins }) => sum + (coins[seat] ?? 0n), 0n),
  }));
  type Total = (typeof totals)[number];
  const compare = (a: Total, b: Total) => a.stagesLost - b.stagesLost || a.placeSum - b.placeSum;
  return totals
    .map((total) => ({ ...total, place: 1 + totals.filter((other) => compare(other, total) < 0).length }))
    .sort(compare);
}

interface Props {
  company: Company;
  stages: readonly StageResult[];
  staked: boolean;
  /** The server's own, once the match is over. */
  standings?: readonly Line[];
  ratings?: readonly RatingChange[];
}

export function Scores({ company, stages, staked, standings, ratings }: Props) {
  const several = stages.length > 1;
  return (
    <table class={company.seats.length > 6 ? "scores long" : "scores"} aria-label={table.scores()}>
      <thead>
        <tr>
          <th scope="col">
            <span class="spoken">{common.place()}</span>
          </th>
          <th scope="col">{common.player()}</th>
          {several && <th scope="col">{results.losses()}</th>}
          {staked && <th scope="col">{common.coins()}</th>}
          {ratings && <th scope="col">{common.rating()}</th>}
        </tr>
      </thead>
      <tbody>
        {(standings ?? standingsOf(stages, company.seats.length)).map(({ seat, place, stagesLost, coins }) => {
          const rating = ratings?.find((change) => change.seat === seat);
          return (
            <tr key={seat} class={seat === company.me ? "mine" : ""}>
              <td>
                <Medal place={place} />
              </td>
              <th scope="row">
                <span class="player">
                  <Player company={company} seat={seat} />
                  {!several && !ratings && stagesLost > 0 && <span class="tag red">{table.loser()}</span>}
                </span>
              </th>
              {several && <td>{stagesLost}</td>}
              {staked && (
                <td>
                  <Change by={coins} />
                </td>
              )}
              {ratings && <td>{rating ? <Change by={rating.after - rating.before} /> : "–"}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
