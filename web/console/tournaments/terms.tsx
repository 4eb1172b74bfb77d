// The fields that one tournament and a repeating one share.

import { useId, useState } from "preact/hooks";
import { Speed } from "../../src/gen/taheet/game/v1/game_pb";
import { TournamentFormat } from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { Text, VERBATIM } from "../../src/parts/fields";
import { common, speeds } from "../../src/words/common";
import { formats, hosting } from "../../src/words/tournaments";
import type { Filled } from "../parts/Act";
import { Select, Whole } from "../parts/inputs";
import { Mistyped, percents } from "../parts/typed";
import { events as words } from "../words/tournaments";

const MOST_ENTRANTS = 4096;
const MOST_COINS = 1_000_000;

export function TermsFields() {
  const [format, setFormat] = useState(TournamentFormat.KNOCKOUT);
  return (
    <div class="fields">
      <Text label={words.english()} name="title" lang="en" dir="ltr" autocomplete="off" required />
      <Text label={words.arabic()} name="title_ar" lang="ar" dir="rtl" autocomplete="off" />
      <Select
        label={hosting.format()}
        name="format"
        initial={format}
        onChange={setFormat}
        options={[TournamentFormat.KNOCKOUT, TournamentFormat.ARENA].map((each) => [each, formats[each]()])}
      />
      <Whole label={hosting.seats()} name="seats" initial={4} />
      {format === TournamentFormat.ARENA ? (
        <Whole key="arena" label={hosting.minutes()} name="arena_minutes" initial={30} />
      ) : (
        <Whole key="knockout" label={hosting.advance()} name="advance" initial={2} />
      )}
      <Whole label={common.stages()} name="stages" initial={1} />
      <Select
        label={common.speed()}
        name="speed"
        initial={Speed.NORMAL}
        options={[Speed.RELAXED, Speed.NORMAL, Speed.FAST].map((speed) => [speed, speeds[speed]()])}
      />
      <Whole label={words.checkIn()} name="check_in_minutes" initial={10} />
      <Whole label={words.least()} name="min_entrants" initial={4} />
      <Whole label={words.most()} name="max_entrants" initial={MOST_ENTRANTS} />
      <Whole label={words.fee()} name="entry_fee" initial={0} />
      <Whole label={words.added()} name="added_prize" initial={0} />
      <Text
        label={words.percents()}
        name="prize_percents"
        dir="ltr"
        autocomplete="off"
        required
        defaultValue="50 30 20"
      />
    </div>
  );
}

export function termsOf({ text, whole }: Filled) {
  const format: TournamentFormat = Number(text("format"));
  const seats = whole("seats", 2, 13);
  const minEntrants = whole("min_entrants", 4, MOST_ENTRANTS);
  const prizePercents = percents(text("prize_percents"));
  if (!prizePercents) throw new Mistyped("prize_percents", words.needsPercents());
  return {
    title: text("title"),
    titleAr: text("title_ar"),
    format,
    seats,
    ...(format === TournamentFormat.ARENA
      ? { arenaMinutes: whole("arena_minutes", 1, 360) }
      : { advance: whole("advance", 1, Math.floor(seats / 2)) }),
    stages: whole("stages", 1, 9),
    speed: Number(text("speed")),
    checkInMinutes: whole("check_in_minutes", 1, 60),
    minEntrants,
    maxEntrants: whole("max_entrants", minEntrants, MOST_ENTRANTS),
    entryFee: BigInt(whole("entry_fee", 0, MOST_COINS)),
    addedPrize: BigInt(whole("added_prize", 0, MOST_COINS)),
    prizePercents,
  };
}

/** It starts as this device's own, and suggests the others. */
export function ZoneField() {
  const zones = useId();
  return (
    <>
      <Text
        label={words.zone()}
        name="time_zone"
        dir="ltr"
        list={zones}
        autocomplete="off"
        defaultValue={Intl.DateTimeFormat().resolvedOptions().timeZone}
        {...VERBATIM}
      />
      <datalist id={zones}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
