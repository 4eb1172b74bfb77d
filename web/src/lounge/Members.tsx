import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { playerId } from "../api/session";
import type { Lounge, Member } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { Reason } from "../gen/taheet/matchmaking/v1/reason_pb";
import { Player } from "../parts/Player";
import { isGathering } from "../player/store";
import { SafetyButton } from "../safety/SafetyDialog";
import { peopleIn, titleOf } from "../safety/subjects";
import { nameOf } from "../table/narration";
import { levels } from "../words/common";
import { emptySeats, lounge as words } from "../words/lobby";
import { reasonText } from "../words/reasons";

interface Props {
  lounge: Lounge;
  onRemove?: (member: Member) => void;
  /** Shown with the empty seats. */
  children?: ComponentChildren;
}

export function Members({ lounge, onRemove, children }: Props) {
  const everyone = [...lounge.members, ...lounge.invited];
  const me = everyone.findIndex(({ memberId }) => memberId === playerId.value);
  const company = { seats: everyone.map((member) => ({ ...member, playerId: member.memberId })), me };
  const empty = Math.max(0, (lounge.settings?.seats ?? 0) - everyone.length);
  const note = (member: Member) => {
    if (lounge.invited.includes(member)) return words.invited();
    if (member.refusal) return reasonText(Reason[member.refusal] ?? "");
    return member.stakeAccepted || member.bot ? undefined : words.notAccepted();
  };
  return (
    <>
      <ul class="list members">
        {everyone.map((member, seat) => (
          <li key={member.memberId} class="row">
            <span class="lines">
              <Player company={company} seat={seat} />
              {note(member) && <small class="warning">{note(member)}</small>}
            </span>
            {member.bot ? <small>{levels[member.bot]?.()}</small> : null}
            {member.memberId === lounge.hostId ? (
              <span class="tag gold">{words.host()}</span>
            ) : (
              onRemove && (
                <button
                  type="button"
                  class="icon"
                  aria-label={words.remove({ name: nameOf(company, seat) })}
                  onClick={() => onRemove(member)}
                >
                  <X />
                </button>
              )
            )}
          </li>
        ))}
        {empty > 0 && isGathering(lounge) && (
          <li class="row vacancies">
            <span class="player muted">
              <span class="avatar vacant" />
              {emptySeats(empty)}
            </span>
            {children}
          </li>
        )}
      </ul>
      <SafetyButton subjects={[...peopleIn(company), ...titleOf(lounge)]} />
    </>
  );
}
