import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { newId } from "../api/id";
import { matchmaking } from "../api/services";
import { BotLevel, Speed } from "../gen/taheet/game/v1/game_pb";
import { Confirm } from "../parts/Dialog";
import { Choice, Form, Stepper, Switch } from "../parts/fields";
import { Page } from "../parts/Page";
import { Tile } from "../parts/Tile";
import { status } from "../player/store";
import { go } from "../router";
import { stored } from "../stored";
import { common, levels, speeds } from "../words/common";
import { home, practice } from "../words/lobby";

const setup = stored("practice", {
  seats: 4,
  stages: 1,
  speed: Speed.NORMAL,
  botLevel: BotLevel.EASY,
  turnClock: false,
});

const open = (keepUnfinished: boolean) =>
  matchmaking.startPractice({ ...setup.peek(), keepUnfinished, requestId: newId() });

/** Goes to the player's unfinished Practice, or else to a new one as they last set one up. */
export async function startPractice({ replace = false } = {}): Promise<void> {
  const { roomId } = await open(true);
  go(`/room/${roomId}`, { replace });
}

export function Practice() {
  const { seats, stages, speed, botLevel, turnClock } = setup.value;
  const change = (part: Partial<typeof setup.value>) => {
    setup.value = { ...setup.value, ...part };
  };
  const [inTheWay, setInTheWay] = useState("");
  const start = async (keepUnfinished: boolean) => {
    const { roomId, resumed } = await open(keepUnfinished);
    if (resumed) setInTheWay(roomId);
    else go(`/room/${roomId}`);
  };
  const unfinished = status.value?.practiceRoomId;
  return (
    <Page title="Practice" back="/">
      {unfinished && (
        <Tile to={`/room/${unfinished}`} icon={Undo2} tone="gold" title={home.inPractice()} note={home.closesIdle()} />
      )}
      <p class="muted">{practice.note()}</p>
      <div class="panel">
        <Form action={practice.start()} onSubmit={() => start(true)}>
          <Stepper label={common.seats()} min={2} max={13} value={seats} onChange={(seats) => change({ seats })} />
          <Stepper label={common.stages()} min={1} max={9} value={stages} onChange={(stages) => change({ stages })} />
          <Choice
            label={practice.bots()}
            value={botLevel}
            options={[BotLevel.EASY, BotLevel.MEDIUM, BotLevel.HARD].map((level) => [level, levels[level]()])}
            onChange={(botLevel) => change({ botLevel })}
          />
          <Choice
            label={common.speed()}
            value={speed}
            options={[Speed.RELAXED, Speed.NORMAL, Speed.FAST, Speed.INSTANT].map((pace) => [pace, speeds[pace]()])}
            onChange={(speed) => change({ speed })}
          />
          <Switch label={practice.clock()} value={turnClock} onChange={(turnClock) => change({ turnClock })} />
        </Form>
      </div>
      {inTheWay && (
        <Confirm
          title={home.inPractice()}
          action={practice.startAnew()}
          onConfirm={() => start(false)}
          onClose={() => setInTheWay("")}
        >
          <p>{practice.replaces()}</p>
          <a class="button primary" href={`/room/${inTheWay}`}>
            {home.continuePractice()}
          </a>
        </Confirm>
      )}
    </Page>
  );
}
