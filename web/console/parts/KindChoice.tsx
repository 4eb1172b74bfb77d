import { RoomKind } from "../../src/gen/taheet/game/v1/game_pb";
import { Choice } from "../../src/parts/fields";
import { common, kinds } from "../../src/words/common";
import { matches } from "../../src/words/records";

const KINDS = [RoomKind.UNSPECIFIED, RoomKind.RANKED, RoomKind.LOUNGE, RoomKind.PRACTICE];

export function KindChoice(props: { value: RoomKind; onChange(kind: RoomKind): void }) {
  return (
    <Choice<RoomKind>
      bare
      label={matches.kind()}
      options={KINDS.map((kind) => [kind, kind ? kinds[kind]() : common.all()])}
      {...props}
    />
  );
}
