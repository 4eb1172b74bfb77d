import { Plus } from "lucide-preact";
import type { TournamentSchedule } from "../../src/gen/taheet/matchmaking/v1/tournament_operator_pb";
import { locale } from "../../src/language/language";
import { Text } from "../../src/parts/fields";
import { inOurLanguage } from "../../src/tournament/address";
import { formats, hosting } from "../../src/words/tournaments";
import { tournaments } from "../api/services";
import { Act, type Filled } from "../parts/Act";
import { timeColumn } from "../parts/columns";
import { Check } from "../parts/inputs";
import { Tag } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { Mistyped } from "../parts/typed";
import { lists } from "../words/frame";
import { events, schedules as words } from "../words/tournaments";
import { TermsFields, termsOf, ZoneField } from "./terms";

const WEEK = [1, 2, 3, 4, 5, 6, 7];

// The year 2024 began on a Monday, which is day 1.
const dayName = (day: number) => new Date(2024, 0, day).toLocaleDateString(locale.value, { weekday: "long" });
const nameOf = ({ settings }: TournamentSchedule) => inOurLanguage(settings?.title, settings?.titleAr);

function daysOf({ recurrence }: TournamentSchedule): string {
  const days = recurrence?.weekdays ?? [];
  return days.length % WEEK.length ? new Intl.ListFormat(locale.value).format(days.map(dayName)) : words.daily();
}

function repeat(filled: Filled) {
  const { id: scheduleId, text, reason } = filled;
  const weekdays = WEEK.filter((day) => text(`day_${day}`));
  // To the server, no days at all means every day.
  if (!weekdays.length) throw new Mistyped("day_1", words.needsDay());
  const recurrence = { localTime: text("local_time"), timeZone: text("time_zone"), weekdays };
  return tournaments.createTournamentSchedule({ scheduleId, settings: termsOf(filled), recurrence, reason });
}

function Repeat() {
  return (
    <Act icon={Plus} call={tournaments.createTournamentSchedule} send={repeat}>
      <TermsFields />
      <div class="fields">
        <ZoneField />
        <Text label={words.time()} name="local_time" type="time" required defaultValue="20:00" />
      </div>
      <fieldset>
        <legend>{words.days()}</legend>
        <div class="fields week">
          {WEEK.map((day) => (
            <Check key={day} label={dayName(day)} name={`day_${day}`} initial />
          ))}
        </div>
      </fieldset>
    </Act>
  );
}

const COLUMNS: Column<TournamentSchedule>[] = [
  { title: events.name, value: nameOf },
  { title: hosting.format, value: ({ settings }) => formats[settings?.format ?? 0]?.() },
  { title: words.days, value: daysOf },
  { title: lists.when, value: ({ recurrence }) => `${recurrence?.localTime} ${recurrence?.timeZone}` },
  { title: events.fee, value: ({ settings }) => settings?.entryFee },
  timeColumn(words.next, ({ nextStartsAtMs }) => nextStartsAtMs),
  {
    title: lists.actions,
    cell: (schedule) => (
      <>
        {schedule.fromSetting && <Tag>{words.fromSetting()}</Tag>}
        <Act
          danger
          call={tournaments.stopTournamentSchedule}
          subject={nameOf(schedule)}
          means={words.stopMeans()}
          send={({ reason }) => tournaments.stopTournamentSchedule({ scheduleId: schedule.scheduleId, reason })}
        />
      </>
    ),
  },
];

export function Schedules() {
  return (
    <Listing
      name="schedules"
      title={words.title()}
      load={() => tournaments.listTournamentSchedules({})}
      rows={({ schedules }) => schedules}
      columns={COLUMNS}
      empty={words.none()}
      acts={() => <Repeat />}
    />
  );
}
