import { useEffect, useRef } from "preact/hooks";
import { Name } from "../table/Name";
import { type Company, nameOf } from "../table/narration";
import { common } from "../words/common";
import { replay } from "../words/replay";
import { table } from "../words/table";

interface Props {
  /** By stage; nothing for one that was not played to its end. */
  losers: readonly (number | undefined)[];
  company: Company;
  stage: number;
  onChoose(stage: number): void;
}

/** A match's stages, each known by its number and its loser. */
export function StageTabs({ losers, company, stage, onChoose }: Props) {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    ref.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [stage]);
  return (
    <nav ref={ref} class="stage-tabs" aria-label={common.stages()}>
      {losers.map((loser, index) => (
        <button type="button" aria-current={index + 1 === stage} onClick={() => onChoose(index + 1)}>
          <b>{common.stage({ n: index + 1 })}</b>
          {loser === undefined ? (
            <small>{replay.unfinished()}</small>
          ) : (
            <small>
              {table.loser()}: <Name text={loser === company.me ? common.you() : nameOf(company, loser)} />
            </small>
          )}
        </button>
      ))}
    </nav>
  );
}
