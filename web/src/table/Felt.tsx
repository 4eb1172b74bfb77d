import { Bot, Crown, Flame, HandHelping, Moon, RotateCcw, X } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { CardFace, SuitSign } from "../cards/CardFace";
import { suitOf } from "../cards/card";
import { TrickEnd } from "../gen/taheet/table/v1/room_pb";
import { Medal } from "../parts/figures";
import { useSize } from "../parts/measure";
import { Avatar } from "../parts/Player";
import { cardCount } from "../words/cards";
import { common, levels } from "../words/common";
import { table } from "../words/table";
import { Clock, type Deadline } from "./Clock";
import { type Box, layOutTable, type Point, type TableLayout } from "./geometry";
import { Name } from "./Name";
import { type Company, nameOf } from "./narration";
import { highest, ledSuit, type Scene } from "./scene";

interface Props {
  scene: Scene;
  company: Company;
  deadline?: Deadline;
  /** People with no connection. */
  away?: readonly number[];
  /** What each seat has just said. */
  talk?: Readonly<Record<number, string | undefined>>;
  onSeat?: (seat: number) => void;
}

const at = (point: Point | undefined, name = "") => ({
  [`--${name}x`]: `${point?.x ?? 0}px`,
  [`--${name}y`]: `${point?.y ?? 0}px`,
});

const endClass = (end: TrickEnd) => (end === TrickEnd.TAHEET ? "taheet" : "burn");

function Seat({ scene, company, deadline, away, talk, onSeat, seat, point }: Props & { seat: number; point: Point }) {
  const sitter = company.seats[seat];
  const { count = 0, standIn = false } = scene.seats[seat] ?? {};
  const place = scene.out.indexOf(seat) + 1;
  const lost = scene.loser === seat;
  const absent = standIn || away?.includes(seat);
  const active = (scene.request ? scene.request.giver : scene.turn?.seat) === seat;
  const name = seat === company.me ? common.you() : nameOf(company, seat);
  const facts = [
    sitter?.bot && `${common.bot()} ${levels[sitter.bot]?.() ?? ""}`,
    place ? table.outIn({ n: place }) : cardCount(count),
    lost && table.loser(),
    absent && table.away(),
    standIn && table.standIn(),
  ].filter(Boolean);
  const marks = [
    active && "active",
    place && "out",
    lost && "lost",
    absent && "absent",
    seat === company.me && "me",
    scene.ending?.seat === seat && `${endClass(scene.ending.end)}-seat`,
    point.x > 40 ? "east" : point.x < -40 && "west",
    point.y < 0 && "north",
  ].filter(Boolean);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a short cut to what the table's menu offers.
    <li
      class={`seat ${marks.join(" ")}`}
      style={at(point)}
      data-seat={seat}
      aria-current={active}
      onClick={() => onSeat?.(seat)}
      title={[name, ...facts].join(" · ")}
    >
      <Name text={name} />
      <span class="spoken">{facts.join(", ")}</span>
      <span class="face">
        <Avatar sitter={sitter} />
        {active && deadline && <Clock key={deadline.at} deadline={deadline} />}
        <span aria-hidden="true">
          {place > 0 && <Medal place={place} />}
          {!place && scene.stage > 0 && <span class="count">{count}</span>}
          {lost ? (
            <X class="flag" />
          ) : scene.request?.asker === seat ? (
            <HandHelping class="flag" />
          ) : (
            absent && (standIn ? <Bot class="flag" /> : <Moon class="flag" />)
          )}
        </span>
      </span>
      {talk?.[seat] && (
        <bdi class="bubble" key={talk[seat]} aria-hidden="true">
          {talk[seat]}
        </bdi>
      )}
    </li>
  );
}

function Cards({ scene: { table: trick, ending, swept, gift }, layout }: { scene: Scene; layout: TableLayout }) {
  const led = ledSuit(trick);
  const top = highest(trick);
  return (
    <>
      <div class={ending ? `trick ${endClass(ending.end)}` : "trick"}>
        {trick.map(({ seat, card }) => (
          <div
            key={card}
            class={`played ${card === top?.card ? "highest" : ""} ${suitOf(card) === led ? "" : "off-suit"}`}
            style={{ ...at(layout.spots[seat]), ...at(layout.seats[seat], "seat-") }}
          >
            <CardFace card={card} />
            {card === top?.card && <Crown class="crown" />}
          </div>
        ))}
      </div>
      {swept && (
        <div class={`swept ${endClass(swept.end)}`} aria-hidden="true">
          {swept.cards.map(({ seat, card }, index) => (
            <div
              key={card}
              class="played"
              style={{ ...at(layout.spots[seat]), ...at(layout.seats[swept.seat], "seat-"), "--n": index }}
            >
              <CardFace card={card} />
            </div>
          ))}
        </div>
      )}
      {gift && (
        <div class="swept gift" key={gift.request}>
          {Array.from({ length: Math.min(gift.count, 6) }, (_, index) => (
            <div
              class="played card-back"
              style={{ ...at(layout.seats[gift.giver]), ...at(layout.seats[gift.asker], "seat-"), "--n": index }}
            />
          ))}
        </div>
      )}
    </>
  );
}

function Centre({ scene, stamp }: { scene: Scene; stamp: Box }) {
  const led = ledSuit(scene.table);
  if (scene.ending) {
    const burn = scene.ending.end === TrickEnd.BURN;
    return (
      <div
        class={`stamp ${endClass(scene.ending.end)}`}
        style={{ ...at(stamp), "--stamp": `${stamp.width}px` }}
        aria-hidden="true"
      >
        {burn && <Flame />}
        {burn ? "Burn" : "TAHEET"}
      </div>
    );
  }
  return <div class={led ? "centre led" : "centre"}>{led ? <SuitSign suit={led} /> : <RotateCcw />}</div>;
}

/** The table seen from above, with the viewer's seat at the bottom. */
export function Felt(props: Props) {
  const { scene, company } = props;
  const [ref, { width, height }] = useSize();
  const count = scene.seats.length;
  const bottom = company.me ?? 0;
  const layout = useMemo(() => layOutTable(count, bottom, width, height), [count, bottom, width, height]);
  const sizes = { "--avatar": `${layout.avatar}px`, "--seat": `${layout.seatWidth}px`, "--card": `${layout.card}px` };
  return (
    <div ref={ref} class={count > 6 ? "felt crowded" : "felt"} style={sizes}>
      <div class="cloth" />
      {width > 0 && (
        <>
          <Centre scene={scene} stamp={layout.stamp} />
          <ol class="seats" aria-label={table.table()}>
            {layout.seats.map((point, seat) => (
              <Seat {...props} seat={seat} point={point} />
            ))}
          </ol>
          <Cards scene={scene} layout={layout} />
        </>
      )}
    </div>
  );
}
