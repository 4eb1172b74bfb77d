import { safety } from "../api/services";
import { Ground } from "../gen/taheet/accounts/v1/accounts_pb";
import { ReportKind } from "../gen/taheet/accounts/v1/safety_pb";
import { Form, Text } from "../parts/fields";
import { grounds, safety as words } from "../words/conduct";
import { isPerson, type Subject } from "./subjects";

const LONGEST_COMMENT = 500;
const OF_NAMES = [Ground.OFFENSIVE_NAME, Ground.IMPERSONATION, Ground.SPAM];
const OF_TITLES = [...OF_NAMES, Ground.OTHER];
const OF_PEOPLE = [Ground.CHEATING, Ground.HARASSMENT, Ground.STALLING, ...OF_TITLES];

function report(subject: Subject, ground: Ground, comment: string) {
  if (!isPerson(subject)) return safety.report({ ...subject, kind: ReportKind.TITLE, ground, comment });
  const { playerId, roomId, seenText } = subject;
  const kind = OF_NAMES.includes(ground) ? ReportKind.NAME : ReportKind.PLAYER;
  return safety.report({ kind, playerId, roomId, seenText, ground, comment });
}

export function ReportForm({ subject, onSent }: { subject: Subject; onSent(): void }) {
  return (
    <Form
      action={words.send()}
      onSubmit={(field) => report(subject, Number(field("ground")), field("comment")).then(onSent)}
    >
      <fieldset class="options">
        <legend>{words.whatIsWrong()}</legend>
        {(isPerson(subject) ? OF_PEOPLE : OF_TITLES).map((ground) => (
          <label key={ground}>
            <input type="radio" name="ground" value={ground} required />
            {grounds[ground]()}
          </label>
        ))}
      </fieldset>
      <Text label={words.comment()} name="comment" dir="auto" autocomplete="off" maxLength={LONGEST_COMMENT} />
    </Form>
  );
}
