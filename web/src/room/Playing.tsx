import {
  Eye,
  FastForward,
  HandHelping,
  History,
  Lightbulb,
  Menu,
  MessageCircle,
  Volume2,
  VolumeX,
} from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { tables } from "../api/services";
import { SuitSign } from "../cards/CardFace";
import { CardChip, CardText } from "../cards/CardText";
import type { Card } from "../cards/card";
import { RoomKind } from "../gen/taheet/game/v1/game_pb";
import type { GetHintResponse } from "../gen/taheet/table/v1/table_pb";
import { Title } from "../parts/heading";
import { complain, notify, useAction } from "../parts/notices";
import { soundOn } from "../preferences";
import { personAt, showSubjects } from "../safety/subjects";
import type { Deadline } from "../table/Clock";
import { Felt } from "../table/Felt";
import { Hand } from "../table/Hand";
import { highest, ledSuit, type Scene, type Trick } from "../table/scene";
import { playSound } from "../table/sound";
import { account } from "../words/account";
import { suitNames } from "../words/cards";
import { advise } from "../words/coach";
import { common, kinds } from "../words/common";
import { reasonText } from "../words/reasons";
import { requests, results, table } from "../words/table";
import type { LiveRoom, Seating } from "./live";
import { LastTrickDialog, LeaveDialog, MenuDialog, TalkDialog, useTablePreferences } from "./menus";
import { News } from "./News";
import { legalCards, prompt, whyNoRequest, whyNot } from "./prompt";
import { AnswerDialog, AskDialog } from "./requests";
import { Scores } from "./scores";

const REQUEST_MS = 10_000;
const SLOW_MS = 1500;

/** Whether a wait has gone on long enough to deserve a word. The stream stays open while a room changes servers. */
function useSlow(waiting: boolean): boolean {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    setSlow(false);
    const timer = waiting ? setTimeout(() => setSlow(true), SLOW_MS) : undefined;
    return () => clearTimeout(timer);
  }, [waiting]);
  return waiting && slow;
}

function deadlineOf({ request, turn }: Scene, live: LiveRoom, turnMs: number): Deadline | undefined {
  const at = (request ?? turn)?.deadlineAtMs;
  return at ? { at: live.localTime(at), totalMs: request ? REQUEST_MS : turnMs } : undefined;
}

function Header({ seating: { room, director }, onMenu }: { seating: Seating; onMenu(): void }) {
  const stage = table.stageOf({ n: Math.max(1, director.scene.value.stage), total: room.stages });
  const terms =
    room.kind === RoomKind.PRACTICE
      ? table.doesNotCount()
      : room.stake
        ? common.stakeEach({ n: room.stake })
        : common.noStake();
  const toggleSound = () => {
    soundOn.value = !soundOn.value;
  };
  return (
    <header class="bar">
      <button type="button" class="icon" aria-label={table.menu()} onClick={onMenu}>
        <Menu />
      </button>
      <div class="titles">
        <div>
          <Title text={room.name || (kinds[room.kind]?.() ?? "")} />
          {room.stages > 1 && <span class="tag">{stage}</span>}
        </div>
        <small>{terms}</small>
      </div>
      <button
        type="button"
        class="icon"
        aria-label={account.sound()}
        aria-pressed={soundOn.value}
        onClick={toggleSound}
      >
        {soundOn.value ? <Volume2 /> : <VolumeX />}
      </button>
    </header>
  );
}

function TrickFacts({ scene }: { scene: Scene }) {
  const led = ledSuit(scene.table);
  const top = highest(scene.table);
  if (!led || !top) return <div class="facts" />;
  return (
    <dl class="facts">
      <div>
        <dt>{table.led()}</dt>
        <dd class="card-chip">
          <SuitSign suit={led} />
          <span class="spoken">{suitNames[led]()}</span>
        </dd>
      </div>
      <div>
        <dt>{table.highest()}</dt>
        <dd>
          <CardChip card={top.card} />
        </dd>
      </div>
    </dl>
  );
}

function StageOver({ seating: { room, company, director } }: { seating: Seating }) {
  const { stage, stageResults, loser } = director.scene.value;
  const result = stageResults[stage - 1];
  if (loser === undefined || !result || stage >= room.stages) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls when the table is large.
    <section class="stage-over panel stack" tabIndex={0} aria-label={results.stageOver({ n: stage })}>
      <h2>{results.stageOver({ n: stage })}</h2>
      {result.cutShort && <p class="muted">{results.cutShort()}</p>}
      <Scores company={company} stages={[result]} staked={room.stake > 0} />
      {director.behind.value && (
        <button type="button" class="button" onClick={() => director.next()}>
          {results.next()}
        </button>
      )}
    </section>
  );
}

function Tool(props: { icon: typeof Menu; label: string; off?: boolean; busy?: boolean; onClick(): void }) {
  return (
    <button type="button" class="tool" aria-disabled={props.off} aria-busy={props.busy} onClick={props.onClick}>
      <props.icon />
      {props.label}
    </button>
  );
}

export function Playing({ live, seating }: { live: LiveRoom; seating: Seating }) {
  const { room, company, director } = seating;
  const { roomId } = room;
  const { me } = company;
  const scene = director.scene.value;
  const [open, setOpen] = useState<"menu" | "leave" | "talk" | "ask">();
  // The trick itself is kept, so that play going on behind the dialog neither changes it nor brings it back.
  const [studied, study] = useState<Trick>();
  const [sent, setSent] = useState<{ turn: number; card: Card }>();
  const [advice, setAdvice] = useState<GetHintResponse>();
  const [thinking, think] = useAction();
  useTablePreferences(seating);

  const mine = me === undefined ? undefined : scene.seats[me];
  const legal = legalCards(scene, me);
  const turn = legal.length ? scene.turn?.turn : undefined;
  const hint = advice?.turn === turn ? advice?.hint : undefined;
  const pending = sent?.turn === turn ? sent?.card : undefined;
  const slow = useSlow(pending !== undefined);
  const deadline = deadlineOf(scene, live, room.turnMs);
  const connected = live.connected.value;
  const away = room.seats.flatMap(({ bot }, seat) => (connected && !bot && !connected.includes(seat) ? [seat] : []));
  const practice = room.kind === RoomKind.PRACTICE;
  const noRequest = me === undefined ? undefined : whyNoRequest(scene, me);
  const skipping = director.skipping.value;
  const close = () => setOpen(undefined);
  useEffect(() => {
    if (open === "ask" && noRequest) close();
  }, [open, noRequest]);

  const pick = (card: Card) => {
    if (turn === undefined || !legal.includes(card)) {
      playSound("refused");
      return notify(whyNot(scene, me));
    }
    if (pending) return;
    notify(undefined);
    setSent({ turn, card });
    tables.playCard({ roomId, turn, card }).catch((error) => {
      setSent(undefined);
      complain(error);
    });
  };
  const skip = () => {
    director.skip();
    tables.skipAhead({ roomId, stage: scene.stage }).catch(complain);
  };
  const askCoach = () => {
    if (turn === undefined) notify(reasonText("NOT_YOUR_TURN"));
    else think(async () => setAdvice(await tables.getHint({ roomId })));
  };

  return (
    <main class="room">
      <Header seating={seating} onMenu={() => setOpen("menu")} />
      <Felt
        scene={scene}
        company={company}
        deadline={deadline}
        away={away}
        talk={live.talk.value}
        onSeat={(seat) => showSubjects(personAt(company, seat, roomId))}
      />
      <StageOver seating={seating} />
      <div class="dock">
        <News live={live} seating={seating} slow={slow} />
        <div class={legal.length ? "prompt on-turn" : "prompt"}>
          <p class={hint ? "spoken" : ""}>
            <CardText text={skipping ? table.skipping() : prompt(scene, director.event.value, company)} />
          </p>
          <p class="hint" role="status">
            {hint && <Lightbulb />}
            {hint && <CardText text={advise(hint, company)} />}
          </p>
          {!hint && !skipping && <TrickFacts scene={scene} />}
        </div>
        {mine && <Hand cards={mine.hand ?? []} legal={legal} hinted={hint?.card} sent={pending} onPick={pick} />}
        <div class="tools">
          {!mine && (
            <span class="tool">
              <Eye />
              {table.watching()}
            </span>
          )}
          <Tool
            icon={History}
            label={table.lastTrick()}
            off={!(scene.ending ?? scene.lastTrick)}
            onClick={() => study(scene.ending ?? scene.lastTrick)}
          />
          {practice && !scene.out.includes(me ?? -1) && (
            <Tool icon={Lightbulb} label={table.hint()} off={turn === undefined} busy={thinking} onClick={askCoach} />
          )}
          {practice && scene.out.includes(me ?? -1) && scene.loser === undefined && (
            <Tool icon={FastForward} label={table.skip()} busy={skipping} onClick={skip} />
          )}
          {mine && room.kind === RoomKind.LOUNGE && (
            <Tool
              icon={HandHelping}
              label={requests.ask()}
              off={noRequest !== undefined}
              onClick={() => (noRequest ? notify(noRequest) : setOpen("ask"))}
            />
          )}
          {mine && !practice && <Tool icon={MessageCircle} label={table.talk()} onClick={() => setOpen("talk")} />}
        </div>
      </div>
      <div class="spoken" role="log" aria-label={table.moves()}>
        {live.log.value.map(({ id, text }) => (
          <p key={id}>{text}</p>
        ))}
      </div>
      {open === "menu" && <MenuDialog seating={seating} onClose={close} onLeave={() => setOpen("leave")} />}
      {open === "leave" && <LeaveDialog seating={seating} onClose={close} />}
      {open === "talk" && <TalkDialog seating={seating} onClose={close} />}
      {open === "ask" && <AskDialog roomId={roomId} scene={scene} company={company} onClose={close} />}
      {studied && <LastTrickDialog seating={seating} trick={studied} onClose={() => study(undefined)} />}
      <AnswerDialog roomId={roomId} scene={scene} company={company} deadline={deadline} />
    </main>
  );
}
